import type { Moments, Percentile } from '../../expr/aggregation.ts';
import type { Arena } from '../../kernels/arena.ts';
import { valuesAmong, wholeRows } from '../aggregate/accumulator.ts';
import { momentBytes, resultsOfMoments } from '../aggregate/moments.ts';
import { RULES } from '../aggregate/percentile.ts';
import { Batch } from '../vectors/batch.ts';
import { nonZero } from '../vectors/masks.ts';
import { sortedRows } from '../vectors/order.ts';
import { gather } from '../vectors/take.ts';
import { flatOf, idsAt, type Flat, type Ids, type Vector } from '../vectors/vector.ts';
import { valuesOfWords, wordsOf } from '../vectors/words.ts';
import { among, sizesOf, type Frames } from './frames.ts';

export function momentsInFrames(moments: Moments, args: readonly Vector[], all: Frames, arena: Arena): Vector {
  const counted = wholeRows(args, arena);
  const [xs, ys] = valuesAmong(counted, args, arena).values;
  const { low, high } = among(counted, all, arena);
  const stride = momentBytes(moments);
  const [suffixes, states] = [arena.allocate((xs.length + 1) * stride), arena.allocate(low.count * stride)];
  arena.kernels.momentsOfFrames(xs.values, ys?.values ?? 0, low.address, high.address, low.count, suffixes, states);
  arena.release(suffixes);
  const results = resultsOfMoments(moments, states, low.count, arena);
  arena.release(states);
  return results;
}

export function percentilesInFrames({ type, percent, rule }: Percentile, arg: Vector, all: Frames, arena: Arena): Flat {
  const counted = wholeRows([arg], arena);
  const [values] = valuesAmong(counted, [arg], arena).values;
  const frames = among(counted, all, arena);
  const { low, high } = frames;
  const { order, ranks } = ranksOf(values, arena);
  const ranked = [ranks.address, gather(wordsOf(values, arena), 8, order, arena), values.length] as const;
  const [tree, out] = [arena.filled((values.length + 1) * 4, 0), arena.allocate(low.count * 8)];
  arena.kernels.percentilesOfFrames(RULES[rule], percent, ...ranked, low.address, high.address, low.count, tree, out);
  return flatOf(type, low.count, valuesOfWords(type, out, low.count, arena), nonZero(sizesOf(frames, arena), arena));
}

/** The rows in the order of their values, and each row's place in that order. */
export function ranksOf(values: Flat, arena: Arena): { order: Ids; ranks: Ids } {
  const { length } = values;
  const ascending = { index: 0, descending: false, nullsFirst: false };
  const order = sortedRows(Batch.over([values], 0, length, arena), [ascending], Infinity);
  const ranks = idsAt(arena.allocate(length * 4), length);
  arena.kernels.orderByBucket(order.address, length, length, arena.filled((length + 2) * 4, 0), ranks.address);
  return { order, ranks };
}
