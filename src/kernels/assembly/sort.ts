// A stable radix sort from the top. A run of rows that tie so far is split on its next 64-bit word: the next key, or
// the next seven bytes of a string. Runs past `limit` are left alone, which makes it a top-N too.
import { utf16Rank } from './bytes';
import { at, BYTES, I64, put, TEXT } from './lanes';

const SMALL_RUN: usize = 24;
const BUCKETS = memory.data(257 * 4, 16);

// A key is five 32-bit fields: lane (I64, TEXT or BYTES), whether it descends, values, offsets, and validity.
const KEY_BYTES: usize = 20;
// A run waiting on the stack is four: start, end, key, and depth into a string, doubled, plus 1 if its words are loaded.
const RUN_BYTES: usize = 16;

let rows: usize = 0;
let words: usize = 0;
let top: usize = 0;
let keysEnd: usize = 0;
let limit: usize = 0;

function push(start: usize, end: usize, key: usize, depth: usize, isLoaded: bool): void {
  if (end - start < 2 || start >= limit || key === keysEnd) return;
  store<u32>(top, start);
  store<u32>(top, end, 4);
  store<u32>(top, key, 8);
  store<u32>(top, (depth << 1) | (<usize>isLoaded), 12);
  top += RUN_BYTES;
}

/** Seven bytes of a string, then how many there were, or 8 if more follow. */
function stringWord(start: usize, length: usize, isText: bool): u64 {
  let word = <u64>min<usize>(length, 8);
  for (let i: usize = 0; i < min<usize>(length, 7); i++) {
    const byte = <u32>load<u8>(start + i);
    word |= (<u64>(isText ? utf16Rank(byte) : byte)) << (56 - 8 * <u64>i);
  }
  return word;
}

function flipOf(key: usize): u64 {
  return load<u32>(key, 4) ? <u64>-1 : 0;
}

function loadWords(start: usize, end: usize, key: usize, depth: usize): void {
  const lane = load<i32>(key);
  const flip = flipOf(key);
  const values = <usize>load<u32>(key, 8);
  const offsets = <usize>load<u32>(key, 12);
  const valid = <usize>load<u32>(key, 16);
  for (let i = start; i < end; i++) {
    const row = at<u32>(rows, i);
    let word: u64 = 0;
    if (!valid || load<u8>(valid + row)) {
      if (lane === I64) word = at<u64>(values, row) ^ ((<u64>1) << 63);
      else {
        const first = at<u32>(offsets, row) + depth;
        word = stringWord(values + first, at<u32>(offsets, row + 1) - first, lane === TEXT);
      }
    }
    put<u64>(words, i, word ^ flip);
  }
}

/** Queues a run whose words are all equal for its next word. */
function pushTie(start: usize, end: usize, key: usize, depth: usize): void {
  const lane = load<i32>(key);
  const hasMore = (lane === TEXT || lane === BYTES) && ((at<u64>(words, start) ^ flipOf(key)) & 0xff) === 8;
  if (hasMore) push(start, end, key, depth + 7, false);
  else push(start, end, key + KEY_BYTES, 0, false);
}

function insertionSort(start: usize, end: usize, key: usize, depth: usize): void {
  for (let i = start + 1; i < end; i++) {
    const word = at<u64>(words, i);
    const row = at<u32>(rows, i);
    let j = i;
    for (; j > start && at<u64>(words, j - 1) > word; j--) {
      put<u64>(words, j, at<u64>(words, j - 1));
      put<u32>(rows, j, at<u32>(rows, j - 1));
    }
    put<u64>(words, j, word);
    put<u32>(rows, j, row);
  }
  for (let first = start, i = start + 1; i <= end; i++) {
    if (i < end && at<u64>(words, i) === at<u64>(words, first)) continue;
    pushTie(first, i, key, depth);
    first = i;
  }
}

function splitByByte(start: usize, end: usize, key: usize, depth: usize, shift: u64, spare: usize): void {
  const spareRows = spare + ((end - start) << 3);
  memory.fill(BUCKETS, 0, 257 * 4);
  for (let i = start; i < end; i++) {
    const next = <usize>((at<u64>(words, i) >> shift) & 0xff) + 1;
    put<u32>(BUCKETS, next, at<u32>(BUCKETS, next) + 1);
  }
  for (let bucket: usize = 0; bucket < 256; bucket++) {
    const first = at<u32>(BUCKETS, bucket);
    const past = first + at<u32>(BUCKETS, bucket + 1);
    put<u32>(BUCKETS, bucket + 1, past);
    push(start + first, start + past, key, depth, true);
  }
  for (let i = start; i < end; i++) {
    const word = at<u64>(words, i);
    const bucket = <usize>((word >> shift) & 0xff);
    const place = at<u32>(BUCKETS, bucket);
    put<u32>(BUCKETS, bucket, place + 1);
    put<u64>(spare, place, word);
    put<u32>(spareRows, place, at<u32>(rows, i));
  }
  memory.copy(words + (start << 3), spare, (end - start) << 3);
  memory.copy(rows + (start << 2), spareRows, (end - start) << 2);
}

/** Reorders `order`, a list of rows, so that its first `wanted` are the least. `work` has 28 bytes for each row. */
export function sortRows(keys: usize, keyCount: usize, order: usize, count: usize, wanted: usize, work: usize): void {
  const spare = work + count * 8;
  const stack = spare + count * 12;
  rows = order;
  words = work;
  top = stack;
  keysEnd = keys + keyCount * KEY_BYTES;
  limit = wanted;
  push(0, count, keys, 0, false);
  while (top > stack) {
    top -= RUN_BYTES;
    const start = <usize>load<u32>(top);
    const end = <usize>load<u32>(top, 4);
    const key = <usize>load<u32>(top, 8);
    const depth = (<usize>load<u32>(top, 12)) >> 1;
    if (!(load<u32>(top, 12) & 1)) loadWords(start, end, key, depth);
    if (end - start <= SMALL_RUN) {
      insertionSort(start, end, key, depth);
      continue;
    }
    const first = at<u64>(words, start);
    let differences: u64 = 0;
    for (let i = start + 1; i < end; i++) differences |= at<u64>(words, i) ^ first;
    if (differences) splitByByte(start, end, key, depth, <u64>max<i64>(0, 56 - <i64>clz(differences)), spare);
    else pushTie(start, end, key, depth);
  }
}
