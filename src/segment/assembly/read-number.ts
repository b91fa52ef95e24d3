import {
  CODE_SHAPE,
  DECIMAL_SHAPE,
  DOUBLE_SHAPE,
  INT_SHAPE,
  LONG_ID_SHAPE,
  LONG_SHAPE,
  TEXT_SHAPE,
  UNSURE_SHAPE,
  WIDE_LONG_SHAPE,
} from './codes';

const PLUS = 0x2b;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
/** Doubles hold the powers of ten exactly up to this one. */
const MAX_EXACT_POWER = 22;
/** Past this, a few characters would make a huge decimal. */
const MAX_EXPONENT = 400;
const WHOLE_POWERS = memory.data<u32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]);
export const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

/** The last number read. Its shape tells which of the two holds it. */
export let integer: i64 = 0;
export let real: f64 = 0;
/** The last fraction read is `digits * 10 ** exponent`. */
let digits: u64 = 0;
let exponent = 0;

export function digitAt(at: usize): u32 {
  return u32(load<u8>(at)) - ZERO;
}

/** The shape of text that is a decimal number, and `TEXT_SHAPE` for any other. `isTyped` if its format says so. */
export function readNumber(at: usize, end: usize, isTyped: bool): i32 {
  const sign = load<u8>(at);
  if (sign === MINUS || sign === PLUS) at++;
  const first = at;
  at = inline.always(readDigits(at, end, 0));
  const value = digits;
  const wholeLength = i32(at - first);
  const isCode = sign === PLUS || (wholeLength > 1 && load<u8>(first) === ZERO);
  if (at < end) return isCode ? TEXT_SHAPE : readFraction(first, at, end, sign === MINUS, isTyped);

  integer = sign === MINUS ? -value : value;
  if (wholeLength === 0) return TEXT_SHAPE;
  if (isCode) return wholeLength < 19 ? CODE_SHAPE : TEXT_SHAPE;
  if (wholeLength > 19 || value > u64(i64.MAX_VALUE) + u64(sign === MINUS))
    return isTyped ? DECIMAL_SHAPE : LONG_ID_SHAPE;
  return integer === i64(i32(integer)) ? INT_SHAPE : value <= u64(1) << 53 ? LONG_SHAPE : WIDE_LONG_SHAPE;
}

/** Whether the last fraction read comes back from a float, when printed to as many digits. */
export function survivesAsFloat(): bool {
  if (digits < 1_000_000) return true;
  dropTrailingZeros();
  return abs(f64(f32(real)) - real) < scaled(0.5, exponent);
}

/** Appends a run of digits to `value`, eight at a time, into `digits`. Returns where the run ends. */
function readDigits(at: usize, end: usize, value: u64): usize {
  while (true) {
    const word = load<u64>(at) ^ 0x3030_3030_3030_3030;
    const others = (word | (word + 0x7676_7676_7676_7676)) & (u64(0x0101_0101_0101_0101) << 7);
    const count = min(u32(ctz(others)) >> 3, u32(end - at));
    if (count === 0) break;
    // Each multiplication joins neighbours: into twos, fours, then eight.
    const twos = (((word << (64 - 8 * count)) * (1 + (10 << 8))) >>> 8) & 0x00ff_00ff_00ff_00ff;
    const fours = ((twos * (1 + (100 << 16))) >>> 16) & 0x0000_ffff_0000_ffff;
    value = value * load<u32>(WHOLE_POWERS + 4 * count) + ((fours * (1 + (u64(10_000) << 32))) >>> 32);
    at += count;
    if (count < 8) break;
  }
  digits = value;
  return at;
}

function readFraction(first: usize, at: usize, end: usize, isNegative: bool, isTyped: bool): i32 {
  let length = i32(at - first);
  let power = 0;
  if (load<u8>(at) === POINT) {
    const start = at + 1;
    at = inline.always(readDigits(start, end, digits));
    power = i32(start - at);
    if (power === 0) return TEXT_SHAPE;
    length -= power;
  }
  if (at < end) {
    if (length === 0 || (load<u8>(at++) | 0x20) !== 0x65) return TEXT_SHAPE;
    const sign = load<u8>(at);
    if (sign === MINUS || sign === PLUS) at++;
    // No program prints a number as 2310009E13, but many a code looks so.
    else if (power === 0 && length > 1 && !isTyped) return TEXT_SHAPE;
    if (at >= end) return TEXT_SHAPE;
    let written = 0;
    for (; at < end; at++) {
      if (digitAt(at) >= 10) return TEXT_SHAPE;
      written = written * 10 + digitAt(at);
      if (written > MAX_EXPONENT) return TEXT_SHAPE;
    }
    power += sign === MINUS ? -written : written;
  }
  for (at = first; length > 19 && at < end && (load<u8>(at) === ZERO || load<u8>(at) === POINT); at++) {
    length -= i32(load<u8>(at) === ZERO);
  }
  if (length > 19) return UNSURE_SHAPE;

  exponent = power;
  if (digits >= 1_000_000_000_000_000) dropTrailingZeros();
  if (abs(exponent) > MAX_EXACT_POWER) return UNSURE_SHAPE;
  // Up to 15 digits, one operation on exact operands rounds rightly, and the digits always read back.
  const size = digits < 1_000_000_000_000_000 ? scaled(f64(i64(digits)), exponent) : longFraction();
  real = isNegative ? 0 - size : size;
  return size < 0 ? UNSURE_SHAPE : DOUBLE_SHAPE;
}

function dropTrailingZeros(): void {
  for (; digits % 10 === 0 && exponent < MAX_EXACT_POWER; digits /= 10) exponent++;
}

function scaled(value: f64, power: i32): f64 {
  const factor = load<f64>(POWERS + 8 * abs(power));
  return power < 0 ? value / factor : value * factor;
}

/** The double that prints as these 16 or 17 digits, as most programs write one; -1 if there may be none. */
function longFraction(): f64 {
  if (exponent > 0 || digits >= 100_000_000_000_000_000) return -1;
  const factor = load<f64>(POWERS - 8 * exponent);
  const guess = f64(digits) / factor;
  const value = guess + excessOver(guess, factor) / factor;
  const bits = reinterpret<u64>(value);
  // Below a power of two the doubles lie closer together, which the tests below do not allow for.
  if (bits << 12 === 0) return -1;

  // All in units of the last digit. Decimals within `reach` of the double round to it.
  const margin = 1e-6;
  const reach = ((reinterpret<f64>(bits + 1) - value) / 2) * factor;
  const excess = excessOver(value, factor);
  const pastShorter = f64(digits % 10) - excess;
  const isNearest = abs(excess) < min(reach, 0.5) - margin;
  return isNearest && min(abs(pastShorter), 10 - pastShorter) > reach + margin ? value : -1;
}

/** `digits - value * factor`, with the product kept to twice a double's precision by Dekker's method. */
function excessOver(value: f64, factor: f64): f64 {
  const product = value * factor;
  const a = upperHalf(value);
  const b = upperHalf(factor);
  const lost = a * b - product + a * (factor - b) + (value - a) * b + (value - a) * (factor - b);
  const rounded = f64(digits);
  return rounded - product + f64(i64(digits) - i64(rounded)) - lost;
}

function upperHalf(value: f64): f64 {
  const spread = value * 134_217_729;
  return spread - (spread - value);
}
