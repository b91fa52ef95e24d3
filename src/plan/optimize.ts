import type { FunctionRegistry } from '../functions/registry.ts';
import type { Plan } from './plan.ts';
import { drawOnce } from './rules/draw-once.ts';
import { mergeProjects } from './rules/merge-projects.ts';
import { pruneColumns } from './rules/prune-columns.ts';
import { pushFilter } from './rules/push-filters.ts';
import { rewrite } from './shape.ts';

/** The first rule is needed for a plan's meaning; the rest only for its speed. */
export function optimize(bound: Plan, functions: FunctionRegistry): Plan {
  const exact = rewrite(bound, (node) => drawOnce(node, functions));
  const merged = rewrite(rewrite(exact, pushFilter), mergeProjects);
  return rewrite(pruneColumns(merged), mergeProjects);
}
