// The least or greatest of runs of bytes. `groups` are 32-bit, or 0 when all rows are in group 0.
import { copyBytes, orderBytes } from './bytes';
import { at, put } from './lanes';

const SIGN: u64 = 1 << 63;

/**
 * Each group's champion is an index among the kept values; a null one loses to anything. Writes the rows that take a
 * title, which the caller must then append to the `keptCount` kept values, and returns how many there are.
 */
export function challenge(
  champions: usize,
  groups: usize,
  isMax: bool,
  isText: bool,
  keptOffsets: usize,
  keptBytes: usize,
  keptValid: usize,
  keptCount: i32,
  offsets: usize,
  bytes: usize,
  valid: usize,
  count: i32,
  winners: usize,
): i32 {
  // Until the second pass, a champion from these rows is the complement of its row.
  for (let row = 0; row < count; row++) {
    if (valid !== 0 && !load<u8>(valid + row)) continue;
    const group = groups ? at<u32>(groups, row) : 0;
    const champion = at<i32>(champions, group);
    if (champion < 0 || load<u8>(keptValid + champion)) {
      const span = champion < 0 ? offsets + (~champion << 2) : keptOffsets + (champion << 2);
      const best = (champion < 0 ? bytes : keptBytes) + load<u32>(span);
      const start = at<u32>(offsets, row);
      const length = at<u32>(offsets, row + 1) - start;
      const order = orderBytes(bytes + start, length, best, load<u32>(span, 4) - load<u32>(span), isText);
      if (isMax ? order <= 0 : order >= 0) continue;
    }
    put<i32>(champions, group, ~row);
  }
  let won = 0;
  for (let row = 0; row < count; row++) {
    const group = groups ? at<u32>(groups, row) : 0;
    if (at<i32>(champions, group) !== ~row) continue;
    put<i32>(champions, group, keptCount + won);
    put<i32>(winners, won++, row);
  }
  return won;
}

/** Marks the rows whose word is their group's `best`. */
export function markLeaders(best: usize, groups: usize, words: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    store<u8>(out + i, at<i64>(words, i) === at<i64>(best, groups ? at<u32>(groups, i) : 0));
  }
}

/** Puts each key before its value, in bytes that order as the pairs do. `offsets` is 0 if the values are words. */
export function prefixKeys(keys: usize, offsets: usize, values: usize, count: usize, ends: usize, out: usize): void {
  let end: u32 = 0;
  store<u32>(ends, 0);
  for (let i: usize = 0; i < count; i++) {
    const length = offsets ? at<u32>(offsets, i + 1) - at<u32>(offsets, i) : 8;
    store<u64>(out + end, bswap<u64>(at<u64>(keys, i) ^ SIGN));
    if (offsets) copyBytes(out + end + 8, values + at<u32>(offsets, i), length);
    else store<u64>(out + end + 8, bswap<u64>(at<u64>(values, i) ^ SIGN));
    put<u32>(ends, i + 1, (end += 8 + length));
  }
}

/** The reverse of `prefixKeys`, for the values. `ends` is 0 if they are words. An empty row stays so, or gives 0. */
export function dropKeys(offsets: usize, bytes: usize, count: usize, ends: usize, out: usize): void {
  let end: u32 = 0;
  if (ends) store<u32>(ends, 0);
  for (let i: usize = 0; i < count; i++) {
    const value = bytes + at<u32>(offsets, i) + 8;
    const length = max<u32>(at<u32>(offsets, i + 1) - at<u32>(offsets, i), 8) - 8;
    if (ends) {
      copyBytes(out + end, value, length);
      put<u32>(ends, i + 1, (end += length));
    } else put<u64>(out, i, length ? bswap<u64>(load<u64>(value)) ^ SIGN : 0);
  }
}
