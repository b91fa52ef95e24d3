// The fast path for numbers as most files write them: a minus sign or none, then up to 15 digits with perhaps a point.
// Its loops call nothing and have no branch on a number's length, so their constants stay in registers.
import { KIND_SHIFT, NUMBER_CELL, TEXT_CELL } from '../../spi/cell-kinds';
import { DOUBLE_SHAPE, INT_SHAPE, LONG_SHAPE } from './codes';
import { MINUS, POWERS, ZERO } from './read-number';

/** In place of a presence byte, marks a cell that the fast path left. */
export const UNREAD: u8 = 2;
/** Among the shapes that a loop returns, says that it left a cell. */
export const SOME_UNREAD = 1 << 30;

const MAX_DIGITS: u32 = 15;
/** The 16 bytes from place `n` are a shuffle that moves a vector's first `n` bytes to its end, behind zeros. */
const ALIGN_RIGHT = memory.data<i8>([
  -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
]);
/** A constant that is loaded is kept in a register, where one in the code is built again each time round. */
const CONSTANTS = memory.data<u32>([0x3030_3030, 0x0909_0909, 0x0a01_0a01, 0x0001_0064, 0x0001_2710, 0x2e2e_2e2e]);

/** Stores those from `least` to `most` as 64-bit integers, and returns their shapes. */
export function readShortIntegers(
  bytes: usize,
  span: usize,
  stride: usize,
  count: usize,
  least: i64,
  most: i64,
  slots: usize,
  present: usize,
): i32 {
  const zeros = v128.load32_splat(CONSTANTS);
  const nines = v128.load32_splat(CONSTANTS, 4);
  const tens = v128.load32_splat(CONSTANTS, 8);
  const hundreds = v128.load32_splat(CONSTANTS, 12);
  const myriads = v128.load32_splat(CONSTANTS, 16);
  let seen = 0;
  for (const end = present + count; present < end; present++, slots += 8, span += stride) {
    const word = load<u32>(span, 4);
    const start = bytes + load<usize>(span);
    const isNegative = load<u8>(start) === MINUS;
    const at = start + usize(isNegative);
    const length = untypedLength(word) - u32(isNegative);
    if (length - 1 < MAX_DIGITS) {
      const digits = i8x16.swizzle(i8x16.sub(v128.load(at), zeros), v128.load(ALIGN_RIGHT + length));
      const size = inline.always(valueOf(digits, tens, hundreds, myriads));
      const value = select(-size, size, isNegative);
      const isCode = i32(length > 1) & i32(load<u8>(at) === ZERO);
      if (!isCode && !v128.any_true(i8x16.gt_u(digits, nines)) && value >= least && value <= most) {
        store<i64>(slots, value);
        store<u8>(present, 1);
        seen |= inline.always(integerShape(value));
        continue;
      }
    }
    store<u8>(present, select<u8>(UNREAD, 0, word));
    seen |= select(SOME_UNREAD, 0, word);
  }
  return seen;
}

/** Stores them as doubles, and returns their shapes. */
export function readShortDoubles(
  bytes: usize,
  span: usize,
  stride: usize,
  count: usize,
  slots: usize,
  present: usize,
): i32 {
  const zeros = v128.load32_splat(CONSTANTS);
  const nines = v128.load32_splat(CONSTANTS, 4);
  const tens = v128.load32_splat(CONSTANTS, 8);
  const hundreds = v128.load32_splat(CONSTANTS, 12);
  const myriads = v128.load32_splat(CONSTANTS, 16);
  const points = v128.load32_splat(CONSTANTS, 20);
  let seen = 0;
  for (const end = present + count; present < end; present++, slots += 8, span += stride) {
    const word = load<u32>(span, 4);
    const start = bytes + load<usize>(span);
    const isNegative = load<u8>(start) === MINUS;
    const at = start + usize(isNegative);
    const length = untypedLength(word) - u32(isNegative);
    if (length - 1 < MAX_DIGITS) {
      const text = v128.load(at);
      const wholeLength: u32 = ctz(i8x16.bitmask(i8x16.eq(text, points)) | (1 << length));
      const hasPoint = wholeLength < length;
      const digitCount = length - u32(hasPoint);
      const places = v128.load(ALIGN_RIGHT + digitCount);
      const pastPoint = i8x16.sub(places, i8x16.ge_s(places, i8x16.splat(i8(wholeLength))));
      const digits = i8x16.swizzle(i8x16.sub(text, zeros), pastPoint);
      const isCode = i32(wholeLength > 1) & i32(load<u8>(at) === ZERO);
      if (!isCode && wholeLength !== 0 && wholeLength + 1 !== length && !v128.any_true(i8x16.gt_u(digits, nines))) {
        const size = inline.always(valueOf(digits, tens, hundreds, myriads));
        const value = select(-size, size, isNegative);
        // One operation on exact operands rounds rightly.
        store<f64>(slots, f64(value) / load<f64>(POWERS + 8 * (digitCount - wholeLength)));
        store<u8>(present, 1);
        seen |= select(DOUBLE_SHAPE, inline.always(integerShape(value)), hasPoint);
        continue;
      }
    }
    store<u8>(present, select<u8>(UNREAD, 0, word));
    seen |= select(SOME_UNREAD, 0, word);
  }
  return seen;
}

/** The length of a cell that may spell a number, and far more for any other. */
function untypedLength(word: u32): u32 {
  return (word | ((TEXT_CELL ^ NUMBER_CELL) << KIND_SHIFT)) ^ (NUMBER_CELL << KIND_SHIFT);
}

/** Each step joins neighbours: into twos, fours, eights, then all sixteen. */
function valueOf(digits: v128, tens: v128, hundreds: v128, myriads: v128): i64 {
  const fours = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, tens), 8), hundreds);
  const eights = i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), myriads), 0);
  return i64(u32(eights)) * 100_000_000 + (eights >>> 32);
}

function integerShape(value: i64): i32 {
  return select(INT_SHAPE, LONG_SHAPE, value === i64(i32(value)));
}
