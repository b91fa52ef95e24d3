import { errorAt } from '../../sql/place.ts';
import type { FromItem } from '../../sql/syntax.ts';
import { ONE_EMPTY_ROW } from '../shape.ts';
import type { QueryContext } from './context.ts';
import { bindJoin, bindLateral } from './join.ts';
import { Source, sourceOf } from './source.ts';
import { bindTable } from './table.ts';
import { bindUnnest } from './unnest.ts';

export function bindFrom(from: FromItem | undefined, context: QueryContext): Source {
  if (!from) return new Source(ONE_EMPTY_ROW, []);
  if (from.kind === 'unnest') return bindUnnest(bindFrom(undefined, context), from, undefined, context);
  if (from.kind === 'subquery') return sourceOf(context.bindQuery(from.query, context), from);
  if (from.kind === 'table') {
    const name = from.parts.join('.').toLowerCase();
    const defined = context.definitions.find((named) => named.has(name))?.get(name);
    return defined ? sourceOf(defined, { ...from, alias: from.alias ?? from.parts[0] }) : bindTable(from, context);
  }
  const { right } = from;
  const left = context.budget.within(from, () => bindFrom(from.left, context));
  const isLateral = right.kind === 'unnest' || (right.kind === 'subquery' && right.isLateral);
  if (isLateral && ((from.type !== 'inner' && from.type !== 'left') || from.using || from.match)) {
    throw errorAt(from, 'SQL_VALIDATION', 'UNNEST and LATERAL need a comma, CROSS JOIN, or JOIN or LEFT JOIN with ON.');
  }
  let joined: Source;
  if (right.kind === 'unnest') joined = bindUnnest(left, right, from, context);
  else if (right.kind === 'subquery' && isLateral) joined = bindLateral(left, right, from, context);
  else joined = bindJoin(left, bindFrom(right, context), from, context);
  context.budget.checkPlan(joined.plan, from);
  return joined;
}
