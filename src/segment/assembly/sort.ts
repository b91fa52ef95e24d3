import { PAIR_BYTES } from './codes';
import { allocateZeros, heapTop, releaseTo } from './heap';

const INSERTION_LIMIT: usize = 32;
const MAX_RADIX_BITS = 11;

/** Sorts pairs by their unsigned keys: a radix sort from the highest bit in which they differ. */
export function sortPairs(pairs: usize, count: usize, scratch: usize): void {
  const end = pairs + count * PAIR_BYTES;
  if (count <= INSERTION_LIMIT) return insertionSort(pairs, end);
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let at = pairs; at < end; at += PAIR_BYTES) {
    least = min(least, load<u64>(at));
    most = max(most, load<u64>(at));
  }
  if (least === most) return;

  const bits = min(MAX_RADIX_BITS, 32 - i32(clz(count)));
  const shift = u64(max(0, 64 - i32(clz(most - least)) - bits));
  const bucketCount = usize((most - least) >>> shift) + 1;
  const mark = heapTop();
  const ends = allocateZeros(4 * bucketCount);
  for (let at = pairs; at < end; at += PAIR_BYTES) {
    const bucket = ends + 4 * usize((load<u64>(at) - least) >>> shift);
    store<usize>(bucket, load<usize>(bucket) + PAIR_BYTES);
  }
  for (let i: usize = 0, start: usize = 0; i < bucketCount; i++) {
    const size = load<usize>(ends + 4 * i);
    store<usize>(ends + 4 * i, start);
    start += size;
  }
  for (let at = pairs; at < end; at += PAIR_BYTES) {
    const bucket = ends + 4 * usize((load<u64>(at) - least) >>> shift);
    v128.store(scratch + load<usize>(bucket), v128.load(at));
    store<usize>(bucket, load<usize>(bucket) + PAIR_BYTES);
  }
  memory.copy(pairs, scratch, end - pairs);
  if (shift > 0) {
    for (let i: usize = 0, start: usize = 0; i < bucketCount; start = load<usize>(ends + 4 * i++)) {
      const size = (load<usize>(ends + 4 * i) - start) / PAIR_BYTES;
      if (size > INSERTION_LIMIT) sortPairs(pairs + start, size, scratch);
    }
    // What is left is in short runs, which one pass puts in order.
    insertionSort(pairs, end);
  }
  releaseTo(mark);
}

function insertionSort(pairs: usize, end: usize): void {
  for (let next = pairs + PAIR_BYTES; next < end; next += PAIR_BYTES) {
    const key = load<u64>(next);
    if (load<u64>(next - PAIR_BYTES) <= key) continue;
    const pair = v128.load(next);
    let at = next;
    for (; at > pairs && load<u64>(at - PAIR_BYTES) > key; at -= PAIR_BYTES) v128.store(at, v128.load(at - PAIR_BYTES));
    v128.store(at, pair);
  }
}
