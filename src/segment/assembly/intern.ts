// A table that numbers distinct texts. Its header holds its buckets, their count less one, and its size. A bucket
// holds a hash and the address of an entry; an entry holds its id, its length and its bytes, padded with zeros.
import { QUEUED_BYTES } from './codes';
import { allocate, allocateTightly, allocateZeros } from './heap';

export const ENTRY_HEADER: usize = 8;
const FIRST_BUCKET_COUNT = 64;
/** A table with fewer buckets stays in the cache. */
export const CACHED_BUCKET_COUNT: u32 = 8192;
const SINK = memory.data(4);
const MULTIPLIER = memory.data<u64>([0x2545_f491_4f6c_dd1d]);

export function createTable(): usize {
  const table = allocate(12);
  store<usize>(table, allocateZeros(8 * FIRST_BUCKET_COUNT));
  store<u32>(table, FIRST_BUCKET_COUNT - 1, 4);
  store<i32>(table, 0, 8);
  return table;
}

export function tableSize(table: usize): i32 {
  return load<i32>(table, 8);
}

export function intern(table: usize, text: usize, length: i32): i32 {
  return internHashed(table, text, length, hashOf(text, length, hashMultiplier()));
}

/** Loaded ahead of a loop it stays in a register, where a constant is built again at each use. */
export function hashMultiplier(): u64 {
  return load<u64>(MULTIPLIER);
}

function mix(value: u64, multiplier: u64): u64 {
  const product = value * multiplier;
  return product ^ (product >>> 32);
}

export function hashWord(word: u64, multiplier: u64): u32 {
  return u32((mix(word, multiplier) * multiplier) >>> 32);
}

export function hashOf(text: usize, length: i32, multiplier: u64): u32 {
  let hash = u64(length) << 56;
  for (; length > 8; length -= 8, text += 8) hash = mix(hash ^ load<u64>(text), multiplier);
  return inline.always(hashWord(hash ^ lastWord(text, length), multiplier));
}

/** Brings the buckets and entries of a queue's hashes into the cache. Wasm has no prefetch. */
export function touch(table: usize, queue: usize, end: usize): void {
  const buckets = load<usize>(table);
  const mask = load<u32>(table, 4);
  if (mask < CACHED_BUCKET_COUNT) return;
  let sum = 0;
  for (let at = queue; at < end; at += QUEUED_BYTES) sum += load<i32>(buckets + 8 * (load<u32>(at) & mask));
  for (let at = queue; at < end; at += QUEUED_BYTES) {
    const hash = load<u32>(at);
    const first = buckets + 8 * (hash & mask);
    const entry = load<usize>(select(first, buckets + 8 * ((hash + 1) & mask), load<u32>(first) === hash), 4);
    sum += load<i32>(entry) + load<i32>(entry, 32);
  }
  store<i32>(SINK, sum);
}

export function internHashed(table: usize, text: usize, length: i32, hash: u32): i32 {
  const buckets = load<usize>(table);
  const mask = load<u32>(table, 4);
  let index = hash & mask;
  for (let entry = load<usize>(buckets + 8 * index, 4); entry !== 0; entry = load<usize>(buckets + 8 * index, 4)) {
    if (load<u32>(buckets + 8 * index) === hash && inline.always(holds(entry, text, length))) return load<i32>(entry);
    index = (index + 1) & mask;
  }
  return add(table, buckets + 8 * index, text, length, hash);
}

/** Up to eight bytes, with zeros after them. */
function lastWord(text: usize, length: i32): u64 {
  return select<u64>(load<u64>(text) & (u64.MAX_VALUE >>> (64 - 8 * length)), 0, length);
}

export function holds(entry: usize, text: usize, length: i32): bool {
  if (load<i32>(entry, 4) !== length) return false;
  for (entry += ENTRY_HEADER; length > 8; length -= 8, entry += 8, text += 8) {
    if (load<u64>(entry) !== load<u64>(text)) return false;
  }
  return load<u64>(entry) === lastWord(text, length);
}

function add(table: usize, bucket: usize, text: usize, length: i32, hash: u32): i32 {
  const id = tableSize(table);
  const entry = allocateTightly(ENTRY_HEADER + max(length, 1));
  store<i32>(entry, id);
  store<i32>(entry, length, 4);
  let to = entry + ENTRY_HEADER;
  for (; length > 8; length -= 8, to += 8, text += 8) store<u64>(to, load<u64>(text));
  store<u64>(to, lastWord(text, length));
  store<u32>(bucket, hash);
  store<usize>(bucket, entry, 4);
  store<i32>(table, id + 1, 8);
  // A small table is kept sparse, so that nearly every text is in its first bucket.
  const mask = load<u32>(table, 4);
  if (u32(id) * (mask < CACHED_BUCKET_COUNT / 2 ? 16 : 2) > mask) grow(table);
  return id;
}

function grow(table: usize): void {
  const old = load<usize>(table);
  const oldCount = load<u32>(table, 4) + 1;
  const buckets = allocateZeros(16 * oldCount);
  const mask = 2 * oldCount - 1;
  for (let from = old; from < old + 8 * oldCount; from += 8) {
    if (load<usize>(from, 4) === 0) continue;
    let index = load<u32>(from) & mask;
    while (load<usize>(buckets + 8 * index, 4) !== 0) index = (index + 1) & mask;
    store<u64>(buckets + 8 * index, load<u64>(from));
  }
  store<usize>(table, buckets);
  store<u32>(table, mask, 4);
}
