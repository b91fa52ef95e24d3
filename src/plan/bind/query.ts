import { isArrayType } from '../../base/types.ts';
import { column } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import type { Expr } from '../../expr/expression.ts';
import { errorAt } from '../../sql/place.ts';
import { readsNoColumn, type FromItem, type OrderItem, type Query } from '../../sql/syntax.ts';
import type { Plan, SortKey } from '../plan.ts';
import { columnsOf, ONE_EMPTY_ROW } from '../shape.ts';
import type { QueryContext, Relation } from './context.ts';
import { bindSelect, type BoundSelect } from './select.ts';
import { Source } from './source.ts';
import { bindTable } from './table.ts';

const SINGLE_STAGE_DEFAULT_LIMIT = 10;
/** Up to this many rows, it is quicker to compute the outputs for the winners of a sort than for every row. */
const MOST_ROWS_COMPUTED_LATE = 10_000;

/** Binds a statement's outermost query. */
export function bindResult(query: Query, context: QueryContext): Relation {
  const select = bindBody(query, context);
  if (context.dialect.isMultistage) {
    // The multi-stage engine has no JSON type.
    const outputs = select.outputs.map((output) => (output.type === 'JSON' ? castTo(output, 'STRING') : output));
    return finish({ ...select, outputs }, query);
  }
  // The single-stage engine answers a list of constants with one row, which clients use as a ping.
  const { groupBy, items } = query.body;
  const isFolded = select.outputs.every(({ kind }) => kind === 'literal');
  const isPing = !groupBy && isFolded && items.every(({ value }) => readsNoColumn(value));
  return finish(select, {
    ...query,
    limit: Math.min(query.limit ?? SINGLE_STAGE_DEFAULT_LIMIT, isPing ? 1 : Infinity),
  });
}

function bindBody({ body, orderBy }: Query, context: QueryContext): BoundSelect {
  const sortValues = orderBy.map(({ value }) => value);
  return bindSelect(body, sortValues, bindFrom(body.from, context), context);
}

/** Adds the order, the limit and the outputs. */
function finish(select: BoundSelect, { orderBy, offset, limit = Infinity }: Query): Relation {
  const { plan, outputs } = sorted(select, orderBy, offset + limit <= MOST_ROWS_COMPUTED_LATE);
  const input: Plan = offset > 0 || limit < Infinity ? { kind: 'limit', input: plan, offset, count: limit } : plan;
  const columns = outputs.map(({ type }, i) => ({ name: select.names[i], type }));
  return { plan: { kind: 'project', input, expressions: outputs }, columns };
}

function bindFrom(from: FromItem | undefined, context: QueryContext): Source {
  if (!from) return new Source(ONE_EMPTY_ROW, []);
  if (from.kind === 'table') return bindTable(from, context);
  const { plan, columns } = finish(bindBody(from.query, context), from.query);
  const qualifiers = from.alias === undefined ? [] : [from.alias.toLowerCase()];
  return new Source(
    plan,
    columnsOf(plan).map((value) => ({ name: columns[value.index].name, qualifiers, value, withNulls: value })),
  );
}

/** Computes the sort keys, and the outputs too unless `isLate`, then sorts. The outputs are over the new plan. */
function sorted(
  { input, outputs, sortValues }: BoundSelect,
  orderBy: readonly OrderItem[],
  isLate: boolean,
): { plan: Plan; outputs: readonly Expr[] } {
  const expressions: Expr[] = columnsOf(input);
  const positions = new Map<Expr, number>();
  const positionOf = (expr: Expr): number => {
    if (expr.kind === 'column') return expr.index;
    if (!positions.has(expr)) positions.set(expr, expressions.push(expr) - 1);
    return positions.get(expr)!;
  };
  const keys = orderBy.flatMap(({ value, descending, nullsFirst = descending }, i): SortKey[] => {
    if (isArrayType(sortValues[i].type)) {
      throw errorAt(
        value,
        'SQL_VALIDATION',
        'A multi-value column has no order. Sort by one value, such as arrayMin(x).',
      );
    }
    return sortValues[i].kind === 'literal' ? [] : [{ index: positionOf(sortValues[i]), descending, nullsFirst }];
  });
  const above = outputs.map((expr) =>
    (isLate || expr.kind === 'literal') && !positions.has(expr) ? expr : column(expr.type, positionOf(expr)),
  );
  const computed: Plan = { kind: 'project', input, expressions };
  return { plan: keys.length > 0 ? { kind: 'sort', input: computed, keys } : computed, outputs: above };
}
