// SQL's window functions, in terms of the few that the executor knows.
import { arithmetic, caseOf, COUNT_ROWS, ifNull, literal } from '../../expr/build.ts';
import { castTo, commonType } from '../../expr/coerce.ts';
import { compare } from '../../expr/comparison.ts';
import type { Expr } from '../../expr/expression.ts';
import { ROW_NUMBER, WHOLE_PARTITION, type Frame, type WindowFunction } from '../../expr/window.ts';
import { badArgument, constantOf } from '../../functions/definition.ts';

interface Site {
  /** Gives the column that holds the function's result. */
  readonly add: (call: WindowFunction) => Expr;
  readonly frame: Frame;
  readonly ignoresNulls: boolean;
}

type Lowering = (args: readonly Expr[], site: Site) => Expr;

const ONE = literal('LONG', 1n);
const RANK: WindowFunction = { ...ROW_NUMBER, kind: 'rank' };
const SIZE: WindowFunction = { ...COUNT_ROWS, frame: WHOLE_PARTITION };

/** By the first name of each in the registry. */
export const LOWERINGS: ReadonlyMap<string, Lowering> = new Map<string, Lowering>([
  ['row_number', (_, { add }) => add(ROW_NUMBER)],
  ['rank', (_, { add }) => add(RANK)],
  ['dense_rank', (_, { add }) => add({ ...ROW_NUMBER, kind: 'denseRank' })],
  [
    'percent_rank',
    (_, { add }) =>
      caseOf([compare('=', add(SIZE), ONE), literal('DOUBLE', 0), share(minus(add(RANK), ONE), minus(add(SIZE), ONE))]),
  ],
  [
    'cume_dist',
    (_, { add }) => share(add({ ...COUNT_ROWS, frame: { ...WHOLE_PARTITION, end: { kind: 'peers' } } }), add(SIZE)),
  ],
  [
    'ntile',
    ([groups], { add }) => tile(minus(add(ROW_NUMBER), ONE), add(SIZE), literal('LONG', BigInt(positive(groups)))),
  ],
  ['lag', (args, site) => shifted(args, -1, site)],
  ['lead', (args, site) => shifted(args, 1, site)],
  ['first_value', ([x], site) => pick(x, 1, site)],
  ['last_value', ([x], site) => pick(x, -1, site)],
  ['nth_value', ([x, n], site) => pick(x, positive(n), site)],
]);

function pick(x: Expr, position: number, { add, frame, ignoresNulls }: Site): Expr {
  return x.type === 'UNKNOWN' ? x : add({ kind: 'pick', type: x.type, args: [x], frame, position, ignoresNulls });
}

function shifted(
  [x, rows, otherwise = literal('UNKNOWN', null)]: readonly Expr[],
  direction: number,
  site: Site,
): Expr {
  const offset = (constantOf<number>(rows) ?? 1) * direction;
  const type = commonType([x, otherwise]);
  const [value, fallback] = [castTo(x, type), castTo(otherwise, type)];
  if (offset === 0) return value;
  if (site.ignoresNulls) {
    const frame: Frame = {
      ...WHOLE_PARTITION,
      [offset < 0 ? 'end' : 'start']: { kind: 'rows', offset: Math.sign(offset) },
    };
    return ifNull(pick(value, offset, { ...site, frame }), fallback);
  }
  const frame: Frame = { start: { kind: 'rows', offset }, end: { kind: 'rows', offset } };
  const picked = pick(value, 1, { ...site, frame });
  return otherwise.type === 'UNKNOWN'
    ? picked
    : caseOf([compare('=', site.add({ ...COUNT_ROWS, frame }), ONE), picked, fallback]);
}

/** The first groups have one row more. `before` counts the rows before this one. */
function tile(before: Expr, size: Expr, groups: Expr): Expr {
  const [small, larger] = [arithmetic('/', size, groups), arithmetic('%', size, groups)];
  const large = arithmetic('+', small, ONE);
  const isInLarge = compare('<', before, arithmetic('*', larger, large));
  return arithmetic(
    '+',
    caseOf([isInLarge, arithmetic('/', before, large), arithmetic('/', minus(before, larger), small)]),
    ONE,
  );
}

function positive(count: Expr): number {
  const value = constantOf<number>(count)!;
  if (value < 1) throw badArgument(`This needs a number from 1 up, not ${value}.`);
  return value;
}

function minus(a: Expr, b: Expr): Expr {
  return arithmetic('-', a, b);
}

function share(part: Expr, whole: Expr): Expr {
  return arithmetic('/', castTo(part, 'DOUBLE'), castTo(whole, 'DOUBLE'));
}
