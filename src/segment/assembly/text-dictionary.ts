// Here a pair's payload is the address of an entry of the table.
import { BIG_DECIMAL_TYPE, BYTES_TYPE, PAIR_BYTES } from './codes';
import { allocate, allocateZeros } from './heap';
import { ENTRY_HEADER, tableSize } from './intern';
import { digitAt, MINUS } from './read-number';
import { sortPairs } from './sort';

/** A key holds this many bytes of a text, then how many it has left, up to one more. */
const KEY_BYTES = 7;
const RUN_BYTES = 12;

/** Writes the entries in use to `pairs` in order, and each slot's place there to `ids`. */
export function numberTexts(type: i32, table: usize, slots: usize, count: usize, pairs: usize, ids: usize): i32 {
  const ranks = allocateZeros(4 * tableSize(table));
  for (let i: usize = 0; i < count; i++) {
    const id = load<i32>(slots + 8 * i);
    store<i32>(ids + 4 * i, id);
    store<i32>(ranks + 4 * id, 1);
  }
  // In the order of their ids, the entries lie at rising addresses, which is how the sort reads them fastest.
  const buckets = load<usize>(table);
  for (let bucket = buckets; bucket <= buckets + 8 * load<u32>(table, 4); bucket += 8) {
    const entry = load<usize>(bucket, 4);
    if (entry !== 0) store<usize>(pairs + load<i32>(entry) * PAIR_BYTES, entry, 8);
  }
  let used = 0;
  for (let id = 0; id < tableSize(table); id++) {
    store<usize>(pairs + used * PAIR_BYTES, entryOf(pairs, id), 8);
    store<i32>(pairs + used * PAIR_BYTES, id, 12);
    used += load<i32>(ranks + 4 * id);
  }
  sortTexts(type, pairs, used);
  for (let rank = 0; rank < used; rank++) store<i32>(ranks + 4 * load<i32>(pairs + rank * PAIR_BYTES, 12), rank);
  for (let at = ids; at < ids + 4 * count; at += 4) store<u32>(at, load<u32>(ranks + 4 * load<u32>(at)));
  return used;
}

/** Sorts by the first bytes, then each run of equals by the next. The runs wait on a stack of our own. */
function sortTexts(type: i32, pairs: usize, count: i32): void {
  const scratch = allocate(count * PAIR_BYTES);
  const stack = allocate((count / 2 + 1) * RUN_BYTES);
  let top = pushRun(stack, pairs, pairs + count * PAIR_BYTES, type === BIG_DECIMAL_TYPE ? -KEY_BYTES : 0);
  while (top > stack) {
    top -= RUN_BYTES;
    const start = load<usize>(top);
    const end = load<usize>(top, 4);
    const depth = load<i32>(top, 8);
    for (let at = start; at < end; at += PAIR_BYTES) store<u64>(at, keyOf(type, load<usize>(at, 8), depth));
    sortPairs(start, (end - start) / PAIR_BYTES, scratch);
    for (let run = start, at = start + PAIR_BYTES; run < end; at += PAIR_BYTES) {
      if (at < end && load<u64>(at) === load<u64>(run)) continue;
      if (at !== run + PAIR_BYTES) top = pushRun(top, run, at, depth + KEY_BYTES);
      run = at;
    }
  }
}

function pushRun(top: usize, start: usize, end: usize, depth: i32): usize {
  store<usize>(top, start);
  store<usize>(top, end, 4);
  store<i32>(top, depth, 8);
  return top + RUN_BYTES;
}

function keyOf(type: i32, entry: usize, depth: i32): u64 {
  const text = entry + ENTRY_HEADER;
  const length = load<i32>(entry, 4);
  if (type !== BIG_DECIMAL_TYPE) return textKey(text + depth, length - depth, type !== BYTES_TYPE);
  // Decimals of one sign, with as many digits before the point, are in order as text.
  const isNegative = load<u8>(text) === MINUS;
  let whole = i32(isNegative);
  if (depth < 0) while (whole < length && digitAt(text + whole) < 10) whole++;
  const key = depth < 0 ? (u64(1) << 63) | whole : textKey(text + depth, length - depth, false);
  return isNegative ? ~key : key;
}

function textKey(text: usize, left: i32, isUtf8: bool): u64 {
  let bytes = v128.load64_zero(text);
  if (isUtf8) {
    // In UTF-16, U+E000 to U+FFFF come after the surrogates, so their lead bytes must pass those of four-byte forms.
    const isLate = i8x16.eq(v128.or(bytes, i8x16.splat(1)), i8x16.splat(i8(0xef)));
    bytes = i8x16.add(bytes, v128.and(isLate, i8x16.splat(8)));
  }
  const word = u64(i64x2.extract_lane(i8x16.swizzle(bytes, i8x16(7, 6, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0)), 0));
  return (word & ~(u64.MAX_VALUE >>> (8 * min(left, KEY_BYTES)))) | min(left, KEY_BYTES + 1);
}

function entryOf(pairs: usize, index: i32): usize {
  return load<usize>(pairs + index * PAIR_BYTES, 8);
}

/** Writes the offsets of the entries that `picks` names, or if it is 0 of the first `count`, and returns their size. */
export function writeTextOffsets(pairs: usize, picks: usize, count: i32, offsets: usize): i32 {
  let size = 0;
  store<i32>(offsets, 0);
  for (let i = 0; i < count; i++) {
    size += load<i32>(entryOf(pairs, picks ? load<i32>(picks + 4 * i) : i), 4);
    store<i32>(offsets + 4 * i, size, 4);
  }
  return size;
}

export function writeTexts(pairs: usize, picks: usize, count: i32, offsets: usize, out: usize): void {
  for (let i = 0; i < count; i++) {
    let from = entryOf(pairs, picks ? load<i32>(picks + 4 * i) : i) + ENTRY_HEADER;
    const end = out + load<usize>(offsets + 4 * i, 4);
    for (let to = out + load<usize>(offsets + 4 * i); to < end; to += 16, from += 16) v128.store(to, v128.load(from));
  }
}
