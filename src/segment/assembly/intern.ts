// A table that numbers distinct texts. Its header holds its buckets, their count less one, and its size. A bucket
// holds a hash and the address of an entry; an entry holds its id, its length and its bytes, padded with zeros.
import { allocate, allocateTightly, allocateZeros } from './heap';

export const ENTRY_HEADER: usize = 8;
const FIRST_BUCKET_COUNT = 64;
/** A table with fewer buckets stays in the cache. */
const CACHED_BUCKET_COUNT: u32 = 8192;
const SINK = memory.data(4);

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
  return internHashed(table, text, length, hashOf(text, length));
}

export function mix(value: u64): u64 {
  const product = value * 0x2545_f491_4f6c_dd1d;
  return product ^ (product >>> 32);
}

export function hashOf(text: usize, length: i32): u32 {
  let hash = u64(length) << 56;
  for (; length > 8; length -= 8, text += 8) hash = mix(hash ^ load<u64>(text));
  return u32(mix(mix(hash ^ lastWord(text, length))) >>> 32);
}

/** Brings the buckets and entries of some hashes, eight bytes apart, into the cache. Wasm has no prefetch. */
export function touch(table: usize, hashes: usize, count: usize): void {
  const buckets = load<usize>(table);
  const mask = load<u32>(table, 4);
  if (mask < CACHED_BUCKET_COUNT) return;
  let sum = 0;
  for (let i: usize = 0; i < count; i++) {
    const entry = load<usize>(buckets + 8 * (load<u32>(hashes + 8 * i) & mask), 4);
    sum += load<i32>(entry) + load<i32>(entry, 28);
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

function holds(entry: usize, text: usize, length: i32): bool {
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
  if (u32(2 * id) > load<u32>(table, 4)) grow(table);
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
