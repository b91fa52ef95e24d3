// The codes of several keys, packed side by side into one 16 or 32-bit group id or one 64-bit word.
import { at, put } from './lanes';

export function fourCodes<Id>(codes: usize, i: usize): v128 {
  if (sizeof<Id>() === 4) return v128.load(codes + (i << 2));
  if (sizeof<Id>() === 2) return v128.load16x4_u(codes + (i << 1));
  return i32x4.extend_low_i16x8_u(v128.load8x8_u(codes + i));
}

function packOf<Id>(packed: usize, width: i32, codes: usize, shift: i32, count: usize): void {
  // The first code goes at the bottom, and starts the word.
  const keep = i32x4.splat(shift ? -1 : 0);
  if (width === 2) {
    for (let i: usize = 0; i < count; i += 8) {
      const eight = sizeof<Id>() === 1 ? v128.load8x8_u(codes + i) : v128.load(codes + (i << 1));
      v128.store(packed + (i << 1), v128.or(v128.and(v128.load(packed + (i << 1)), keep), i16x8.shl(eight, shift)));
    }
    return;
  }
  for (let i: usize = 0; i < count; i += 4) {
    const four = fourCodes<Id>(codes, i);
    if (width === 4) {
      const to = packed + (i << 2);
      v128.store(to, v128.or(v128.and(v128.load(to), keep), i32x4.shl(four, shift)));
    } else {
      const to = packed + (i << 3);
      v128.store(to, v128.or(v128.and(v128.load(to), keep), i64x2.shl(i64x2.extend_low_i32x4_u(four), shift)));
      v128.store(to, v128.or(v128.and(v128.load(to, 16), keep), i64x2.shl(i64x2.extend_high_i32x4_u(four), shift)), 16);
    }
  }
}

export function packCodes(packed: usize, width: i32, codes: usize, idBytes: i32, shift: i32, count: usize): void {
  if (idBytes === 1) packOf<u8>(packed, width, codes, shift, count);
  else if (idBytes === 2) packOf<u16>(packed, width, codes, shift, count);
  else packOf<u32>(packed, width, codes, shift, count);
}

function unpackOf<Packed, Id>(packed: usize, shift: i32, bits: i32, count: usize, out: usize): void {
  const mask = ((<u64>1) << bits) - 1;
  for (let i: usize = 0; i < count; i++) put<Id>(out, i, <Id>(((<u64>at<Packed>(packed, i)) >> shift) & mask));
}

function unpackFrom<Packed>(packed: usize, shift: i32, bits: i32, count: usize, out: usize): void {
  if (bits <= 8) unpackOf<Packed, u8>(packed, shift, bits, count, out);
  else if (bits <= 16) unpackOf<Packed, u16>(packed, shift, bits, count, out);
  else unpackOf<Packed, u32>(packed, shift, bits, count, out);
}

/** Writes the narrowest ids that hold `bits`. */
export function unpackCodes(packed: usize, width: i32, shift: i32, bits: i32, count: usize, out: usize): void {
  if (width === 4) unpackFrom<u32>(packed, shift, bits, count, out);
  else unpackFrom<u64>(packed, shift, bits, count, out);
}
