// Stores each block of numbers as offsets from its least, in the bits that the greatest needs. Each SIMD lane packs
// its own values, so that no bit crosses between lanes.
import { scaleDown, scaleUp } from './decimals';
import { BLOCK_BYTES, HEADER_BYTES } from './layout';

const WIDTH_AT = 8;
/** 0 for bits as they are, else one more than the number of decimal places. */
const SCALE_AT = 9;
const SCALED = memory.data(BLOCK_BYTES, 16);

/** `size` is that of one number. Returns the length of what it wrote. */
export function packNumbers(size: i32, isDouble: bool, from: usize, length: usize, out: usize): i32 {
  const end = from + length;
  for (let at = end; (at - from) % BLOCK_BYTES !== 0; at++) store<u8>(at, load<u8>(at - size));
  let to = out;
  for (; from < end; from += BLOCK_BYTES) {
    v128.store(to, i8x16.splat(0));
    const scale = isDouble ? scaleUp(from, SCALED) + 1 : 0;
    store<u8>(to, scale, SCALE_AT);
    if (size === 1) to = packBlock<u8, u8>(from, to);
    else if (size === 2) to = packBlock<u16, u16>(from, to);
    else if (size === 4) to = packBlock<u32, i32>(from, to);
    else to = packBlock<u64, i64>(scale ? SCALED : from, to);
  }
  return i32(to - out);
}

export function unpackNumbers(size: i32, from: usize, out: usize, length: usize): void {
  for (let to = out; to < out + length; to += BLOCK_BYTES) {
    const scale: i32 = load<u8>(from, SCALE_AT);
    if (size === 1) from = unpackBlock<u8>(from, to);
    else if (size === 2) from = unpackBlock<u16>(from, to);
    else if (size === 4) from = unpackBlock<u32>(from, to);
    else from = unpackBlock<u64>(from, to);
    if (scale) scaleDown(to, scale - 1);
  }
}

/** Values are compared as `Ordered`, and shifted as `Bits`, which is unsigned. */
function packBlock<Bits, Ordered>(from: usize, header: usize): usize {
  const laneBits = 8 * sizeof<Bits>();
  const width = writeBounds<Ordered>(from, header);
  const base = v128.load_splat<Bits>(header);
  let to = header + HEADER_BYTES;
  let word = i8x16.splat(0);
  let used = 0;
  for (let at = from; at < from + BLOCK_BYTES; at += 16) {
    const offsets = v128.sub<Bits>(v128.load(at), base);
    word = v128.or(word, v128.shl<Bits>(offsets, used));
    used += width;
    if (used < laneBits) continue;
    v128.store(to, word);
    to += 16;
    used -= laneBits;
    word = used ? v128.shr<Bits>(offsets, width - used) : i8x16.splat(0);
  }
  return to;
}

function unpackBlock<Bits>(header: usize, out: usize): usize {
  const laneBits = 8 * sizeof<Bits>();
  const width: i32 = load<u8>(header, WIDTH_AT);
  const base = v128.load_splat<Bits>(header);
  const mask = width ? v128.shr<Bits>(i8x16.splat(-1), laneBits - width) : i8x16.splat(0);
  let from = header + HEADER_BYTES;
  let used = 0;
  for (let to = out; to < out + BLOCK_BYTES; to += 16) {
    let offsets = v128.shr<Bits>(v128.load(from), used);
    used += width;
    if (used >= laneBits) {
      from += 16;
      used -= laneBits;
      if (used) offsets = v128.or(offsets, v128.shl<Bits>(v128.load(from), width - used));
    }
    v128.store(to, v128.add<Bits>(v128.and(offsets, mask), base));
  }
  return from;
}

/** Writes the least value and the width, and returns the width. */
function writeBounds<T>(from: usize, header: usize): i32 {
  let lows = v128.load(from);
  let highs = lows;
  for (let at = from; at < from + BLOCK_BYTES; at += 32) {
    const first = v128.load(at);
    const second = v128.load(at, 16);
    lows = lesser<T>(lows, lesser<T>(first, second));
    highs = greater<T>(highs, greater<T>(first, second));
  }
  // The first lane takes in the others, half of those left at a time.
  for (let step = 8; step >= i32(sizeof<T>()); step >>= 1) {
    const later = i8x16.add(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(i8(step)));
    lows = lesser<T>(lows, i8x16.swizzle(lows, later));
    highs = greater<T>(highs, i8x16.swizzle(highs, later));
  }
  const least = v128.extract_lane<T>(lows, 0);
  const width = 64 - i32(clz(i64(v128.extract_lane<T>(highs, 0)) - i64(least)));
  store<T>(header, least);
  store<u8>(header, width, WIDTH_AT);
  return width;
}

function lesser<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() === 8) return v128.bitselect(a, b, i64x2.lt_s(a, b));
  else return v128.min<T>(a, b);
}

function greater<T>(a: v128, b: v128): v128 {
  if (sizeof<T>() === 8) return v128.bitselect(b, a, i64x2.lt_s(a, b));
  else return v128.max<T>(a, b);
}
