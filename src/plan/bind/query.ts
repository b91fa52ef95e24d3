import { isArrayType } from '../../base/types.ts';
import { column } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import type { Expr } from '../../expr/expression.ts';
import { errorAt } from '../../sql/place.ts';
import type { FromItem, OrderItem, Query } from '../../sql/syntax.ts';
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
  if (!context.dialect.isMultistage)
    return bindQuery({ ...query, limit: query.limit ?? SINGLE_STAGE_DEFAULT_LIMIT }, context);
  // The multi-stage engine has no JSON type.
  const { plan, columns } = bindQuery(query, context);
  const expressions = columnsOf(plan).map((output) => (output.type === 'JSON' ? castTo(output, 'STRING') : output));
  return relationOf(
    plan,
    expressions,
    columns.map(({ name }) => name),
  );
}

function bindQuery({ body, orderBy, offset, limit = Infinity }: Query, context: QueryContext): Relation {
  const select = bindSelect(
    body,
    orderBy.map(({ value }) => value),
    bindFrom(body.from, context),
    context,
  );
  const isLate = offset + limit <= MOST_ROWS_COMPUTED_LATE;
  const { plan, outputs } = sorted(select, orderBy, isLate);
  const isLimited = offset > 0 || limit < Infinity;
  return relationOf(isLimited ? { kind: 'limit', input: plan, offset, count: limit } : plan, outputs, select.names);
}

function bindFrom(from: FromItem | undefined, context: QueryContext): Source {
  if (!from) return new Source(ONE_EMPTY_ROW, []);
  if (from.kind === 'table') return bindTable(from, context);
  const { plan, columns } = bindQuery(from.query, context);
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

function relationOf(input: Plan, expressions: readonly Expr[], names: readonly string[]): Relation {
  const columns = expressions.map(({ type }, i) => ({ name: names[i], type }));
  return { plan: { kind: 'project', input, expressions }, columns };
}
