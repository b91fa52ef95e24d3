import { stateOwners, type Aggregation, type OfElements, type Percentile } from '../../expr/aggregation.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { Batch } from '../vectors/batch.ts';
import { takeIds } from '../vectors/take.ts';
import { unnest } from '../vectors/unnest.ts';
import { idsAt, unshared, type Vector } from '../vectors/vector.ts';
import { RowCounts, type Accumulator, type AccumulatorContext } from './accumulator.ts';
import { countingDistinct } from './distinct.ts';
import { keepingMoments } from './moments.ts';
import { counting, keepingExtreme, summing } from './numeric.ts';
import { gatheringPercentile, type PercentileAccumulator } from './percentile.ts';
import { reducing } from './reduce.ts';
import { keepingExtremeText } from './text-extreme.ts';
import { keepingValueAt } from './value-at.ts';

/** `samples` are any batch of each one's arguments. */
export function accumulatorsFor(
  aggregations: readonly Aggregation[],
  samples: readonly (readonly Vector[])[],
  context: AccumulatorContext,
): Accumulator[] {
  const accumulators: Accumulator[] = [];
  for (const [index, owner] of stateOwners(aggregations).entries()) {
    accumulators[index] =
      owner === index
        ? accumulatorFor(aggregations[index], samples[index], context)
        : (accumulators[owner] as PercentileAccumulator).sharedWith(aggregations[index] as Percentile);
  }
  return accumulators;
}

function accumulatorFor(
  aggregation: Aggregation,
  samples: readonly Vector[],
  context: AccumulatorContext,
): Accumulator {
  const isFinal = context.phase === 'final';
  switch (aggregation.kind) {
    case 'count':
      return isFinal ? summing(aggregation, context) : counting(context);
    case 'sum':
      return summing(aggregation, context);
    case 'min':
    case 'max':
      if (widthOf(aggregation.type) > 0) return keepingExtreme(aggregation, context);
      return keepingExtremeText(aggregation, samples[0], context);
    case 'distinctCount':
      return countingDistinct(samples[0], context);
    case 'percentile':
      return gatheringPercentile(aggregation, context);
    case 'valueAt':
      return keepingValueAt(aggregation, context);
    case 'elements':
      return isFinal ? accumulatorFor(aggregation.each, samples, context) : ofElements(aggregation, context);
    case 'reduce':
      return reducing(aggregation, context.compiler.functions.reducerOf(aggregation), context.phase);
    default:
      return keepingMoments(aggregation, context);
  }
}

/** Each element is a row, in the group of the row that it is from. */
function ofElements({ each }: OfElements, context: AccumulatorContext): Accumulator {
  const evaluators = each.args.map((arg) => context.compiler.value(arg));
  const counts = new RowCounts(context.grouping, context.arena);
  let inner: Accumulator;
  return {
    add([arrays], groups, scratch): void {
      const { rows, elements } = unnest(arrays, scratch);
      // Only some batches' elements might keep their table-wide ids.
      const batch = Batch.over([unshared(elements)], 0, rows.count, scratch);
      const args = evaluators.map((evaluate) => evaluate(batch));
      const owners = groups.address ? takeIds(groups, rows, scratch) : idsAt(0, rows.count);
      inner ??= accumulatorFor(each, args, { ...context, rows: counts });
      counts.count(true, owners, scratch);
      inner.add(args, owners, scratch);
    },
    read: (groups, scratch) => inner.read(groups, scratch),
  };
}
