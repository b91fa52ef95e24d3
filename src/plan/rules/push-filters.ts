import { connective } from '../../expr/build.ts';
import { columnsIn, replaceColumns } from '../../expr/expression.ts';
import type { Plan } from '../plan.ts';

/** Moves a filter toward the scan, where it can prune segments, past the nodes that only hand its columns on. */
export function pushFilter(plan: Plan): Plan {
  if (plan.kind !== 'filter') return plan;
  const { input, predicate } = plan;
  if (predicate.kind === 'literal' && predicate.value === true) return input;
  if (input.kind === 'filter') return { ...input, predicate: connective('and', [input.predicate, predicate]) };
  if (input.kind === 'sort') return { ...input, input: pushFilter({ ...plan, input: input.input }) };
  if (input.kind !== 'project') return plan;
  if (![...columnsIn([predicate])].every((index) => input.expressions[index].kind === 'column')) return plan;
  const moved = replaceColumns(predicate, ({ index }) => input.expressions[index]);
  return { ...input, input: pushFilter({ kind: 'filter', input: input.input, predicate: moved }) };
}
