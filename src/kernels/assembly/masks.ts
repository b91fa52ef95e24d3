import { at, narrow32, put } from './lanes';

/** For each pattern of 8 mask bits, the positions of those that are set, a byte each. */
const POSITIONS = memory.data(256 * 8, 16);
for (let pattern: usize = 0; pattern < 256; pattern++) {
  let found: usize = 0;
  for (let bit: usize = 0; bit < 8; bit++) if ((pattern >> bit) & 1) store<u8>(POSITIONS + pattern * 8 + found++, bit);
}

function packEight(mask: usize): usize {
  return <usize>(((load<u64>(mask) & 0x0101010101010101) * 0x0102040810204080) >> 56);
}

export function maskAnd(a: usize, b: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i += 16) v128.store(out + i, v128.and(v128.load(a + i), v128.load(b + i)));
}

export function maskOr(a: usize, b: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i += 16) v128.store(out + i, v128.or(v128.load(a + i), v128.load(b + i)));
}

export function maskNot(mask: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i += 16) v128.store(out + i, v128.xor(v128.load(mask + i), i8x16.splat(1)));
}

export function countMask(mask: usize, count: usize): i32 {
  let total = 0;
  let i: usize = 0;
  while (i + 32 <= count) {
    // Byte lanes are emptied before they can overflow.
    const end = min(i + 32 * 127, count - 31);
    let lanes = i8x16.splat(0);
    for (; i < end; i += 32) lanes = i8x16.add(lanes, i8x16.add(v128.load(mask + i), v128.load(mask + i, 16)));
    const sums = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(lanes));
    total += i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
    total += i32x4.extract_lane(sums, 2) + i32x4.extract_lane(sums, 3);
  }
  for (; i < count; i++) total += load<u8>(mask + i);
  return total;
}

/** Writes the indexes of the set rows, and returns how many there are. */
export function selectMask(mask: usize, count: usize, out: usize): i32 {
  let next = out;
  let i: usize = 0;
  for (; i + 64 <= count; i += 64) {
    const low = v128.or(v128.load(mask + i), v128.load(mask + i, 16));
    if (!v128.any_true(v128.or(low, v128.or(v128.load(mask + i, 32), v128.load(mask + i, 48))))) continue;
    let base = i32x4.splat(<i32>i);
    for (let eight = mask + i; eight < mask + i + 64; eight += 8) {
      const positions = v128.load8x8_u(POSITIONS + (packEight(eight) << 3));
      v128.store(next, i32x4.add(base, i32x4.extend_low_i16x8_u(positions)));
      v128.store(next, i32x4.add(base, i32x4.extend_high_i16x8_u(positions)), 16);
      next += (<usize>((load<u64>(eight) * 0x0101010101010101) >> 56)) << 2;
      base = i32x4.add(base, i32x4.splat(8));
    }
  }
  for (; i < count; i++) {
    store<u32>(next, i);
    next += (<usize>load<u8>(mask + i)) << 2;
  }
  return <i32>((next - out) >> 2);
}

/** For each set row, its position among the set rows; the others get that of a neighbour. */
export function rankMask(mask: usize, count: usize, out: usize): void {
  let seen = 0;
  for (let i: usize = 0; i < count; i++) {
    seen += load<u8>(mask + i);
    put<i32>(out, i, max(seen - 1, 0));
  }
}

export function packBits(mask: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i += 8) store<u8>(out + (i >> 3), packEight(mask + i));
  if (count & 7) store<u8>(out + (count >> 3), packEight(mask + (count & ~7)) & ((1 << (count & 7)) - 1));
}

export function unpackBits(bits: usize, count: usize, out: usize): void {
  const spread = i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const weights = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
  for (let i: usize = 0; i < count; i += 16) {
    const bytes = i8x16.swizzle(v128.load16_splat(bits + (i >> 3)), spread);
    v128.store(out + i, i8x16.min_u(v128.and(bytes, weights), i8x16.splat(1)));
  }
}

function inSpan<T>(ids: usize, first: v128, span: v128): v128 {
  return v128.le<T>(v128.sub<T>(v128.load(ids), first), span);
}

function idsBetweenOf<T>(ids: usize, count: usize, firstId: i32, lastId: i32, invert: bool, out: usize): void {
  const first = v128.splat<T>(<T>firstId);
  const span = v128.splat<T>(<T>(lastId - firstId));
  const flip = i8x16.splat(<i8>invert);
  for (let i: usize = 0; i < count; i += 16) {
    const from = ids + (i << alignof<T>());
    let hits = inSpan<T>(from, first, span);
    if (sizeof<T>() === 2) hits = i8x16.narrow_i16x8_s(hits, inSpan<T>(from + 16, first, span));
    if (sizeof<T>() === 4) {
      hits = narrow32(
        hits,
        inSpan<T>(from + 16, first, span),
        inSpan<T>(from + 32, first, span),
        inSpan<T>(from + 48, first, span),
      );
    }
    v128.store(out + i, v128.xor(i8x16.neg(hits), flip));
  }
}

/** Marks the ids from `first` to `last`, or all the others. */
export function idsBetween(
  ids: usize,
  idBytes: i32,
  count: usize,
  first: i32,
  last: i32,
  invert: bool,
  out: usize,
): void {
  if (idBytes === 1) idsBetweenOf<u8>(ids, count, first, last, invert, out);
  else if (idBytes === 2) idsBetweenOf<u16>(ids, count, first, last, invert, out);
  else idsBetweenOf<u32>(ids, count, first, last, invert, out);
}

/** Marks the one-byte ids that are in a set of 256 bits. */
export function idsInSet(ids: usize, count: usize, set: usize, out: usize): void {
  const low = v128.load(set);
  const high = v128.load(set, 16);
  const weights = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  for (let i: usize = 0; i < count; i += 16) {
    const sixteen = v128.load(ids + i);
    const place = i8x16.shr_u(sixteen, 3);
    const bytes = v128.or(i8x16.swizzle(low, place), i8x16.swizzle(high, i8x16.sub(place, i8x16.splat(16))));
    const bit = i8x16.swizzle(weights, v128.and(sixteen, i8x16.splat(7)));
    v128.store(out + i, i8x16.min_u(v128.and(bytes, bit), i8x16.splat(1)));
  }
}

/** For each list, whether any of its elements is set in `mask`, which starts at the first list's first element. */
export function anyInLists(offsets: usize, count: usize, mask: usize, out: usize): void {
  const base = mask - at<u32>(offsets, 0);
  for (let i: usize = 0; i < count; i++) {
    let any: u8 = 0;
    for (let element = at<u32>(offsets, i), end = at<u32>(offsets, i + 1); element < end; element++) {
      any |= load<u8>(base + element);
    }
    store<u8>(out + i, any);
  }
}
