// A key is a number as an unsigned integer of the same order.
import { BOOLEAN_TYPE, DOUBLE_TYPE, FLOAT_TYPE, INT_TYPE, MAX_SMALL_DICTIONARY, PAIR_BYTES } from './codes';
import { allocate, allocateZeros } from './heap';
import { hashMultiplier, hashWord } from './intern';
import { sortPairs } from './sort';

const SIGN: u64 = u64(1) << 63;
/** How many places for each row a table of close keys may have. */
const MAX_SPARSENESS = 2;

/**
 * Turns slots into keys in place. Writes the least and the greatest key of the values that are present to `bounds`,
 * and returns whether the keys never decrease.
 */
export function makeKeys(type: i32, slots: usize, present: usize, count: usize, bounds: usize): bool {
  const isFloat = type === FLOAT_TYPE || type === DOUBLE_TYPE;
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  let previous: u64 = 0;
  let descents = 0;
  for (let i: usize = 0; i < count; i++) {
    const bits = load<u64>(slots + 8 * i);
    const key = isFloat ? floatKey(bits) : bits ^ SIGN;
    store<u64>(slots + 8 * i, key);
    descents |= i32(key < previous);
    previous = key;
    // A new bound is rare, so most rows need not be asked whether they are null.
    if ((key >= least && key <= most) || !load<bool>(present + i)) continue;
    least = min(least, key);
    most = max(most, key);
  }
  store<u64>(bounds, least);
  store<u64>(bounds, most, 8);
  return descents === 0;
}

function floatKey(bits: u64): u64 {
  // A NaN may come with any sign and payload.
  if (isNaN(reinterpret<f64>(bits))) return u64(0xfff8) << 48;
  return bits ^ (u64(i64(bits) >> 63) | SIGN);
}

/**
 * Writes each distinct key in order to `pairs` and each key's place there to `ids`, with a table that has a place for
 * every key within `bounds`. Returns -1 if those are far apart. Only the key of the nulls may lie outside them.
 */
export function numberCloseKeys(keys: usize, count: usize, bounds: usize, pairs: usize, ids: usize): i32 {
  const least = load<u64>(bounds);
  const most = load<u64>(bounds, 8);
  if (most < least || most - least >= u64(count) * MAX_SPARSENESS) return -1;
  const outside = u32(most - least) + 1;
  const ranks = allocateZeros(4 * (outside + 1));
  let nullKey: u64 = 0;
  for (let i: usize = 0; i < count; i++) {
    const key = load<u64>(keys + 8 * i);
    const place = u32(min<u64>(key - least, outside));
    nullKey = select(key, nullKey, place === outside);
    store<u32>(ids + 4 * i, place);
    store<u32>(ranks + 4 * place, 1);
  }
  const hasOutside = load<u32>(ranks + 4 * outside) !== 0;
  const isFirst = hasOutside && nullKey < least;
  let size = u32(isFirst);
  for (let place: u32 = 0; place < outside; place++) {
    const isUsed = load<u32>(ranks + 4 * place);
    store<u32>(ranks + 4 * place, size);
    store<u64>(pairs + size * PAIR_BYTES, least + place);
    size += isUsed;
  }
  if (hasOutside) {
    const rank = isFirst ? 0 : size++;
    store<u32>(ranks + 4 * outside, rank);
    store<u64>(pairs + rank * PAIR_BYTES, nullKey);
  }
  for (let at = ids; at < ids + 4 * count; at += 4) store<u32>(at, load<u32>(ranks + 4 * load<u32>(at)));
  return size;
}

/** How many distinct hashes the keys have: never more than there are distinct keys, and seldom a tenth fewer. */
export function countHashes(keys: usize, count: usize): i32 {
  const bits = min(32, 35 - i32(clz(count)));
  const multiplier = hashMultiplier();
  const seen = allocateZeros(1 << (bits - 3));
  let distinct = 0;
  for (let at = keys; at < keys + 8 * count; at += 8) {
    const hash = inline.always(hashWord(load<u64>(at), multiplier)) >>> (32 - bits);
    const known: u32 = load<u8>(seen + (hash >> 3));
    distinct += (~known >> (hash & 7)) & 1;
    store<u8>(seen + (hash >> 3), known | (1 << (hash & 7)));
  }
  return distinct;
}

/** As `numberCloseKeys`, for keys of any size. Returns -1 if there are many. */
export function numberFewKeys(keys: usize, count: usize, pairs: usize, ids: usize): i32 {
  const mask = (u32(4) << (32 - clz(min(u32(count), MAX_SMALL_DICTIONARY - 1)))) - 1;
  // Each holds an id plus one.
  const buckets = allocateZeros(4 * (mask + 1));
  const known = allocate(8 * (mask + 1));
  const multiplier = hashMultiplier();
  let size: u32 = 0;
  for (let i: usize = 0; i < count; i++) {
    const key = load<u64>(keys + 8 * i);
    let index = inline.always(hashWord(key, multiplier)) & mask;
    let number = load<u32>(buckets + 4 * index);
    while (number !== 0 && load<u64>(known + 8 * number) !== key) {
      index = (index + 1) & mask;
      number = load<u32>(buckets + 4 * index);
    }
    if (number === 0) {
      if (size === MAX_SMALL_DICTIONARY) return -1;
      store<u64>(pairs + size * PAIR_BYTES, key);
      store<u32>(pairs + size * PAIR_BYTES, size + 1, 8);
      number = ++size;
      store<u64>(known + 8 * number, key);
      store<u32>(buckets + 4 * index, number);
    }
    store<u32>(ids + 4 * i, number);
  }
  sortPairs(pairs, size, allocate(size * PAIR_BYTES));
  const ranks = buckets;
  for (let rank: u32 = 0; rank < size; rank++) store<u32>(ranks + 4 * load<u32>(pairs + rank * PAIR_BYTES, 8), rank);
  for (let at = ids; at < ids + 4 * count; at += 4) store<u32>(at, load<u32>(ranks + 4 * load<u32>(at)));
  return size;
}

/** As `numberFewKeys`, for any number of them. Sorting them all beats a hash table that has left the cache. */
export function numberManyKeys(keys: usize, count: usize, pairs: usize, ids: usize): i32 {
  for (let i: usize = 0; i < count; i++) {
    store<u64>(pairs + i * PAIR_BYTES, load<u64>(keys + 8 * i));
    store<usize>(pairs + i * PAIR_BYTES, i, 8);
  }
  sortPairs(pairs, count, allocate(count * PAIR_BYTES));
  let id = 0;
  let previous = load<u64>(pairs);
  for (let at = pairs; at < pairs + count * PAIR_BYTES; at += PAIR_BYTES) {
    const key = load<u64>(at);
    id += i32(key !== previous);
    previous = key;
    store<i32>(ids + 4 * load<usize>(at, 8), id);
    store<u64>(pairs + id * PAIR_BYTES, key);
  }
  return id + 1;
}

/** Writes keys that lie `stride` bytes apart as values of the type. */
export function writeNumbers(type: i32, keys: usize, stride: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++, keys += stride) {
    const key = load<u64>(keys);
    const float = reinterpret<f64>(key ^ (~u64(i64(key) >> 63) | SIGN));
    if (type === DOUBLE_TYPE) store<f64>(out + 8 * i, float);
    else if (type === FLOAT_TYPE) store<f32>(out + 4 * i, f32(float));
    else if (type === INT_TYPE) store<i32>(out + 4 * i, i32(key));
    else if (type === BOOLEAN_TYPE) store<u8>(out + i, u8(key));
    else store<u64>(out + 8 * i, key ^ SIGN);
  }
}
