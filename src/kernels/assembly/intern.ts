// Two hash tables that number the keys they see from 1. Both probe linearly through a power-of-two array of such
// numbers, 0 for a free slot, and keep the keys in order beside it. The caller leaves room for every row to be new.
import { copyBytes, equalBytes, hashBytes, mixWord } from './bytes';
import { at, put } from './lanes';

function mostlyRepeat(words: usize, count: usize): bool {
  let repeats: usize = 0;
  for (let i: usize = 1; i < count; i++) repeats += usize(at<u64>(words, i) === at<u64>(words, i - 1));
  return repeats * 4 > count * 3;
}

/** Writes each word's number, or 0 for an unknown one when not adding. `size` and the result are the next number. */
export function internWords(
  slots: usize,
  slotCount: u32,
  keys: usize,
  size: u32,
  add: bool,
  words: usize,
  count: usize,
  out: usize,
): u32 {
  const last = slotCount - 1;
  const hasRuns = mostlyRepeat(words, min<usize>(count, 256));
  for (let i: usize = 0; i < count; i++) {
    const word = at<u64>(words, i);
    // Rows in time order repeat their key for long runs, which are passed four at a time.
    if (hasRuns && i > 0 && word === at<u64>(words, i - 1)) {
      const id = at<u32>(out, i - 1);
      const twice = i64x2.splat(word);
      put<u32>(out, i, id);
      for (; i + 5 <= count; i += 4) {
        const next = words + (i << 3);
        if (v128.any_true(v128.or(v128.xor(v128.load(next, 8), twice), v128.xor(v128.load(next, 24), twice)))) break;
        v128.store(out + (i << 2), i32x4.splat(id), 4);
      }
      continue;
    }
    let slot = mixWord(word) & last;
    let id = at<u32>(slots, slot);
    while (id && at<u64>(keys, id) !== word) {
      slot = (slot + 1) & last;
      id = at<u32>(slots, slot);
    }
    if (!id && add) {
      id = size++;
      put<u32>(slots, slot, id);
      put<u64>(keys, id, word);
    }
    put<u32>(out, i, id);
  }
  return size;
}

/** As `internWords`. `hashes` spares most comparisons, and all hashing when the table grows. */
export function internBytes(
  slots: usize,
  slotCount: u32,
  hashes: usize,
  keyOffsets: usize,
  keyBytes: usize,
  size: u32,
  add: bool,
  offsets: usize,
  bytes: usize,
  count: usize,
  out: usize,
): u32 {
  const last = slotCount - 1;
  for (let i: usize = 0; i < count; i++) {
    const start = bytes + at<u32>(offsets, i);
    const length = at<u32>(offsets, i + 1) - at<u32>(offsets, i);
    const hash = hashBytes(start, length);
    let slot = hash & last;
    let id = at<u32>(slots, slot);
    for (; id; slot = (slot + 1) & last, id = at<u32>(slots, slot)) {
      if (at<u32>(hashes, id) !== hash) continue;
      const key = at<u32>(keyOffsets, id);
      if (at<u32>(keyOffsets, id + 1) - key === length && equalBytes(keyBytes + key, start, length)) break;
    }
    if (!id && add) {
      id = size++;
      put<u32>(slots, slot, id);
      put<u32>(hashes, id, hash);
      copyBytes(keyBytes + at<u32>(keyOffsets, id), start, length);
      put<u32>(keyOffsets, id + 1, at<u32>(keyOffsets, id) + length);
    }
    put<u32>(out, i, id);
  }
  return size;
}

/** Fills empty slots from a table's words or, if `areHashes`, from its hashes. */
export function rehash(slots: usize, slotCount: u32, keys: usize, size: u32, areHashes: bool): void {
  const last = slotCount - 1;
  for (let id: u32 = 1; id < size; id++) {
    let slot = (areHashes ? at<u32>(keys, id) : mixWord(at<u64>(keys, id))) & last;
    while (at<u32>(slots, slot)) slot = (slot + 1) & last;
    put<u32>(slots, slot, id);
  }
}
