import { comparatorFor } from '../base/compare.ts';
import type { Scalar } from '../base/types.ts';
import { entryCount, type Column } from '../vector/column.ts';
import { entriesToScalars } from '../vector/values.ts';

/** The first of `count` places at which `isPast` holds, given that it holds at all later ones. */
export function firstWhere(count: number, isPast: (at: number) => boolean, from: number = 0): number {
  let [low, high] = [from, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Among entries that never decrease, where those equal to `value` start and end. */
export function searchEntries(column: Column, value: Scalar): [first: number, past: number] {
  const { type, values, offsets } = column;
  const [compare, count] = [comparatorFor(type), entryCount(column)];
  const orderAt = (at: number): number => {
    const entry = offsets ? entriesToScalars({ type, values, offsets: offsets.subarray(at, at + 2) })[0] : values[at];
    return compare(entry, value);
  };
  const first = firstWhere(count, (at) => orderAt(at) >= 0);
  const isAbove = (at: number): boolean => at === count || orderAt(at) > 0;
  if (isAbove(first)) return [first, first];
  return [first, isAbove(first + 1) ? first + 1 : firstWhere(count, isAbove, first + 2)];
}
