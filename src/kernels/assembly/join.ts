// A join's build rows are listed key by key: those of key `k` lie from `offsets[k]` up to `offsets[k + 1]`.
import { at, put } from './lanes';

/**
 * Pairs each probe row with each place in its key's list, until `most` pairs are written. `cursor` is two numbers, the
 * next probe row and how many of its pairs are done. If there is a `settled` mask, its rows are passed over, and the
 * others get only the places `from` up to `to` of their list. Returns how many it wrote.
 */
export function pairUp(
  keys: usize,
  count: u32,
  offsets: usize,
  cursor: usize,
  most: u32,
  probeRows: usize,
  places: usize,
  settled: usize,
  from: u32,
  to: u32,
): u32 {
  let row = load<u32>(cursor);
  let done = load<u32>(cursor, 4);
  let written: u32 = 0;
  for (; row < count; row++, done = 0) {
    const key = at<u32>(keys, row);
    let start = at<u32>(offsets, key) + done;
    let end = at<u32>(offsets, key + 1);
    if (settled) {
      if (load<u8>(settled + row)) continue;
      end = min(end, start - done + to);
      start += from;
    }
    const stop = min(end, start + most - written);
    for (let place = start; place < stop; place++, written++) {
      put<u32>(probeRows, written, row);
      put<u32>(places, written, place);
    }
    if (stop < end) {
      done += stop - start;
      break;
    }
  }
  store<u32>(cursor, row);
  store<u32>(cursor, done, 4);
  return written;
}

/** mask[rows[i]] = 1 */
export function markRows(rows: usize, count: usize, mask: usize): void {
  for (let i: usize = 0; i < count; i++) store<u8>(mask + at<u32>(rows, i), 1);
}

/**
 * One round of a binary search for each row, for the first place from `low` up to `high` where a test fails. `holds`
 * is the test at `middle`, or 0 in the first round. Writes the next places to test, and returns whether any is needed.
 */
export function bisect(low: usize, high: usize, middle: usize, holds: usize, count: usize): bool {
  let isOpen = false;
  for (let i: usize = 0; i < count; i++) {
    let from = at<u32>(low, i);
    let to = at<u32>(high, i);
    if (holds !== 0 && from < to) {
      if (load<u8>(holds + i)) put<u32>(low, i, (from = at<u32>(middle, i) + 1));
      else put<u32>(high, i, (to = at<u32>(middle, i)));
    }
    put<u32>(middle, i, from < to ? (from + to) >> 1 : 0);
    if (from < to) isOpen = true;
  }
  return isOpen;
}
