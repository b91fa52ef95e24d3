import { column } from '../../expr/build.ts';
import { columnsIn, replaceColumns } from '../../expr/expression.ts';
import type { Plan } from '../plan.ts';
import { expressionsOf, mapExpressions, ONE_EMPTY_ROW, typesOf } from '../shape.ts';

interface Pruned {
  readonly plan: Plan;
  /** Which of the node's former columns it still gives, in order. They include all that were wanted. */
  readonly kept: readonly number[];
}

/** Drops the columns, expressions and aggregations that nothing above them reads. */
export function pruneColumns(plan: Plan): Plan {
  return prune(plan, new Set(typesOf(plan).keys())).plan;
}

function prune(plan: Plan, wanted: ReadonlySet<number>): Pruned {
  const kept = [...wanted].sort((a, b) => a - b);
  const pick = <T>(items: readonly T[]): T[] => kept.map((index) => items[index]);
  switch (plan.kind) {
    case 'scan':
      return { plan: { ...plan, columns: pick(plan.columns) }, kept };
    case 'values':
      return { plan: { ...plan, types: pick(plan.types), rows: plan.rows.map(pick) }, kept };
    case 'project':
      return { plan: overPrunedInput({ ...plan, expressions: pick(plan.expressions) }, []).plan, kept };
    case 'aggregate': {
      const { keys } = plan;
      const results = kept.filter((index) => index >= keys.length);
      if (keys.length + results.length === 0) return { plan: ONE_EMPTY_ROW, kept };
      const aggregations = results.map((index) => plan.aggregations[index - keys.length]);
      return { plan: overPrunedInput({ ...plan, aggregations }, []).plan, kept: [...keys.keys(), ...results] };
    }
    case 'filter':
      return overPrunedInput(plan, kept);
    case 'sort': {
      const below = narrowed(plan.input, new Set([...kept, ...plan.keys.map(({ index }) => index)]));
      const keys = plan.keys.map((key) => ({ ...key, index: below.kept.indexOf(key.index) }));
      return { plan: { ...plan, input: below.plan, keys }, kept: below.kept };
    }
    case 'limit': {
      // Nothing may come between a Limit and its Sort.
      const below = (plan.input.kind === 'sort' ? prune : narrowed)(plan.input, wanted);
      return { plan: { ...plan, input: below.plan }, kept: below.kept };
    }
  }
}

function overPrunedInput(plan: Extract<Plan, { input: Plan }>, passedOn: readonly number[]): Pruned {
  const below = prune(plan.input, columnsIn(expressionsOf(plan), new Set(passedOn)));
  const positions = new Map(below.kept.map((former, position) => [former, position]));
  const moved = mapExpressions(plan, (expr) =>
    replaceColumns(expr, ({ type, index }) => column(type, positions.get(index)!)),
  );
  return { plan: { ...moved, input: below.plan }, kept: below.kept };
}

/** For an input whose every column is copied: leaves out those that only its own filter needed. */
function narrowed(plan: Plan, wanted: ReadonlySet<number>): Pruned {
  const below = prune(plan, wanted);
  if (below.kept.length === wanted.size) return below;
  const types = typesOf(below.plan);
  const expressions = below.kept.flatMap((former, index) => (wanted.has(former) ? [column(types[index], index)] : []));
  const kept = below.kept.filter((former) => wanted.has(former));
  return { plan: { kind: 'project', input: below.plan, expressions }, kept };
}
