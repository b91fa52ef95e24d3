import type { Context, Scope } from './context.ts';
import { expression, randomKind } from './expressions.ts';
import type { Kind } from './tables.ts';

export const direction = ({ dice }: Context, nulls = dice.pick(['', '', ' NULLS FIRST', ' NULLS LAST'])) =>
  dice.pick(['', ' DESC']) + nulls;

function frame({ dice }: Context, unit: string, hasOffsets: boolean): string {
  const offsets = hasOffsets
    ? [
        ['5 PRECEDING', '1 PRECEDING'],
        ['1 FOLLOWING', '3 FOLLOWING'],
      ]
    : [[], []];
  const bounds = ['UNBOUNDED PRECEDING', ...offsets[0], 'CURRENT ROW', ...offsets[1], 'UNBOUNDED FOLLOWING'];
  const start = dice.below(bounds.length - 1);
  return ` ${unit} BETWEEN ${bounds[start]} AND ${dice.pick(bounds.slice(Math.max(start, 1)))}`;
}

/** `unique` tells all rows apart. Without it, only functions that treat tied rows alike have one right answer. */
export function windowCall(context: Context, scope: Scope, kind: Kind, unique?: readonly string[]): string | undefined {
  const { dice } = context;
  if (!['int', 'real', 'rough', 'text', 'time', 'wideInt', 'bool'].includes(kind)) return undefined;
  const value = (of = kind) => expression(context, scope, of, dice.below(2));
  const keys = (least: number) => dice.some(least, 2, () => value(randomKind(context)));
  const partition = keys(0);
  const over = (order: string[], extent = '') => {
    const sorted = order.map((key) => key + direction(context));
    const clauses = [
      partition.length > 0 && `PARTITION BY ${partition.join(', ')}`,
      order.length > 0 && `ORDER BY ${sorted.join(', ')}`,
    ];
    return `OVER (${clauses.filter(Boolean).join(' ')}${extent})`;
  };
  const total = () => [...keys(0), ...unique!];
  const folded = () => {
    if (kind === 'rough') return `AVG(${value(dice.pick(['int', 'real']))})`;
    if (kind === 'bool') return `${dice.pick(['BOOL_AND', 'BOOL_OR'])}(${value()})`;
    if (kind === 'int' && dice.chance(0.3)) return `COUNT(${dice.chance(0.5) ? value(randomKind(context)) : '*'})`;
    const names = kind === 'int' || kind === 'real' ? ['SUM', 'SUM', 'MIN', 'MAX'] : ['MIN', 'MAX'];
    return `${dice.pick(names)}(${value()})`;
  };
  const calls = [
    () => `${folded()} ${over(keys(0))}`,
    () => `${folded()} ${over(keys(1), frame(context, 'RANGE', false))}`,
    () => `${folded()} ${over([value(dice.pick(['int', 'real']))], frame(context, 'RANGE', true))}`,
  ];
  if (kind === 'int') calls.push(() => `${dice.pick(['RANK', 'DENSE_RANK'])}() ${over(keys(1))}`);
  if (kind === 'rough') calls.push(() => `${dice.pick(['PERCENT_RANK', 'CUME_DIST'])}() ${over(keys(1))}`);
  if (unique?.length) {
    const rows = () => over(total(), frame(context, 'ROWS', true));
    const shift = () => dice.pick(['', ', 2', ', 0', `, 1, ${kind === 'int' ? '-9' : 'NULL'}`]);
    const edge = () => {
      const [name, argument, skipsNulls] = [dice.pick(['FIRST_VALUE', 'LAST_VALUE']), value(), dice.chance(0.3)];
      if (!skipsNulls) return `${name}(${argument})`;
      return context.inDuckDbSpelling ? `${name}(${argument} IGNORE NULLS)` : `${name}(${argument}) IGNORE NULLS`;
    };
    calls.push(
      () => `${folded()} ${rows()}`,
      () => `${dice.pick(['LAG', 'LEAD'])}(${value()}${shift()}) ${over(total())}`,
      () => `${edge()} ${rows()}`,
    );
    if (kind === 'int') calls.push(() => `${dice.pick(['ROW_NUMBER()', 'NTILE(3)', 'NTILE(50)'])} ${over(total())}`);
  }
  return dice.pick(calls)();
}
