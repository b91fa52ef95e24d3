import { doublesToInts, doublesToLongs, excess, longsToDoubles } from './doubles';
import { at, F32, F64, I32, put } from './lanes';

// `OPERATORS` in ../lanes.ts has the same numbers.
const ADD = 0;
const SUBTRACT = 1;
const MULTIPLY = 2;
const DIVIDE = 3;

function floats<T>(operator: i32, a: usize, aStep: usize, b: usize, bStep: usize, count: usize, out: usize): bool {
  const end = out + (count << alignof<T>());
  aStep <<= 4;
  bStep <<= 4;
  if (operator === ADD) {
    for (; out < end; out += 16, a += aStep, b += bStep) v128.store(out, v128.add<T>(v128.load(a), v128.load(b)));
  } else if (operator === SUBTRACT) {
    for (; out < end; out += 16, a += aStep, b += bStep) v128.store(out, v128.sub<T>(v128.load(a), v128.load(b)));
  } else if (operator === MULTIPLY) {
    for (; out < end; out += 16, a += aStep, b += bStep) v128.store(out, v128.mul<T>(v128.load(a), v128.load(b)));
  } else if (operator === DIVIDE) {
    for (; out < end; out += 16, a += aStep, b += bStep) v128.store(out, v128.div<T>(v128.load(a), v128.load(b)));
  } else {
    for (let i: usize = 0; i < count; i++) {
      const x = <f64>at<T>(a, i * (aStep >> 4));
      const y = <f64>at<T>(b, i * (bStep >> 4));
      // By a whole divisor each step of this is exact, and far quicker than the general remainder.
      const isPlain = abs(x) < 2.0 ** 52 && y === trunc(y) && y >= 1 && y < 2.0 ** 52;
      put<T>(out, i, <T>(isPlain ? copysign(x - trunc(x / y) * y, x) : x % y));
    }
  }
  return true;
}

/** Whether a product of two 64-bit integers lost bits. Operands that fit 32 bits need no division. */
function productOverflows(x: i64, y: i64, product: i64): bool {
  if (x === <i64>(<i32>x) && y === <i64>(<i32>y)) return false;
  return x === -1 ? y === i64.MIN_VALUE : x !== 0 && product / x !== y;
}

function integers<T>(
  operator: i32,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  valid: usize,
  count: usize,
  out: usize,
): bool {
  for (let i: usize = 0; i < count; i++, a += aStep * sizeof<T>(), b += bStep * sizeof<T>()) {
    const x = <i64>load<T>(a);
    const y = <i64>load<T>(b);
    let result: i64 = 0;
    let fails = false;
    if (operator === ADD) {
      result = x + y;
      fails = sizeof<T>() === 8 && ((x ^ result) & (y ^ result)) < 0;
    } else if (operator === SUBTRACT) {
      result = x - y;
      fails = sizeof<T>() === 8 && ((x ^ y) & (x ^ result)) < 0;
    } else if (operator === MULTIPLY) {
      result = x * y;
      fails = sizeof<T>() === 8 && productOverflows(x, y, result);
    } else if (y === 0 || (operator === DIVIDE && y === -1 && x === i64.MIN_VALUE)) fails = true;
    else result = operator === DIVIDE ? x / y : x % y;

    if ((fails || result !== <i64>(<T>result)) && (!valid || load<u8>(valid + i))) return false;
    put<T>(out, i, <T>result);
  }
  return true;
}

/** False if any row overflows. */
function sums<T>(subtracts: bool, a: usize, aStep: usize, b: usize, bStep: usize, count: usize, out: usize): bool {
  let signs = i64x2.splat(0);
  for (const end = out + (count << alignof<T>()); out < end; out += 16, a += aStep << 4, b += bStep << 4) {
    const x = v128.load(a);
    const y = v128.load(b);
    const result = subtracts ? v128.sub<T>(x, y) : v128.add<T>(x, y);
    signs = v128.or(signs, v128.and(v128.xor(x, result), v128.xor(y, subtracts ? x : result)));
    v128.store(out, result);
  }
  return !v128.bitmask<T>(signs);
}

function twoDoubles<T>(place: usize): v128 {
  return sizeof<T>() === 8 ? longsToDoubles(v128.load(place)) : f64x2.convert_low_i32x4_s(v128.load64_zero(place));
}

function divided(isRemainder: bool, x: v128, y: v128): v128 {
  const quotient = f64x2.trunc(f64x2.div(x, y));
  return isRemainder ? f64x2.sub(x, f64x2.mul(quotient, y)) : quotient;
}

/** Products, quotients and remainders are exact in doubles while all stay small. False if one does not. */
function throughDoubles<T>(
  operator: i32,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  count: usize,
  out: usize,
): bool {
  const two = 2 * sizeof<T>();
  let tooLarge = i64x2.splat(0);
  let largest = f64x2.splat(0);
  for (const end = out + (count << alignof<T>()); out < end; out += two, a += aStep * two, b += bStep * two) {
    if (sizeof<T>() === 8) tooLarge = v128.or(tooLarge, v128.or(excess(v128.load(a)), excess(v128.load(b))));
    const x = twoDoubles<T>(a);
    const y = twoDoubles<T>(b);
    const result = operator === MULTIPLY ? f64x2.mul(x, y) : divided(operator !== DIVIDE, x, y);
    largest = f64x2.max(largest, f64x2.abs(result));
    if (sizeof<T>() === 8) v128.store(out, doublesToLongs(result));
    else v128.store64_lane(out, doublesToInts(result, result), 0);
  }
  const bound = f64x2.splat(sizeof<T>() === 8 ? 2.0 ** 51 : 2.0 ** 31);
  return !v128.any_true(tooLarge) && i64x2.all_true(f64x2.lt(largest, bound));
}

/** `throughDoubles` with fewer checks, for a time or an id over a positive constant. False if one is negative too. */
function longsOver(isRemainder: bool, a: usize, divisor: i64, count: usize, out: usize): bool {
  const y = f64x2.splat(<f64>divisor);
  let tooLarge = i64x2.splat(0);
  for (const end = out + (count << 3); out < end; out += 32, a += 32) {
    const low = v128.load(a);
    const high = v128.load(a, 16);
    tooLarge = v128.or(tooLarge, v128.or(low, high));
    v128.store(out, doublesToLongs(divided(isRemainder, longsToDoubles(low), y)));
    v128.store(out, doublesToLongs(divided(isRemainder, longsToDoubles(high), y)), 16);
  }
  return !v128.any_true(i64x2.shr_u(tooLarge, 51));
}

/** Tries SIMD on all but the last few rows, and leaves the rest, or all if it fails, to the loop that checks each. */
function integersOf<T>(
  operator: i32,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  valid: usize,
  count: usize,
  out: usize,
): bool {
  const most = count & ~3;
  const isOverConstant = sizeof<T>() === 8 && operator >= DIVIDE && aStep > bStep && load<i64>(b) > 0;
  const fits =
    operator < MULTIPLY
      ? sums<T>(operator === SUBTRACT, a, aStep, b, bStep, most, out)
      : (isOverConstant && longsOver(operator !== DIVIDE, a, load<i64>(b), most, out)) ||
        throughDoubles<T>(operator, a, aStep, b, bStep, most, out);
  const done = fits ? most : 0;
  const bytes = done << alignof<T>();
  a += bytes * aStep;
  b += bytes * bStep;
  return integers<T>(operator, a, aStep, b, bStep, valid ? valid + done : 0, count - done, out + bytes);
}

/** False if a row that is not null overflows or divides an integer by zero. */
export function arithmetic(
  lane: i32,
  operator: i32,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  valid: usize,
  count: usize,
  out: usize,
): bool {
  if (lane === F64) return floats<f64>(operator, a, aStep, b, bStep, count, out);
  if (lane === F32) return floats<f32>(operator, a, aStep, b, bStep, count, out);
  if (lane === I32) return integersOf<i32>(operator, a, aStep, b, bStep, valid, count, out);
  return integersOf<i64>(operator, a, aStep, b, bStep, valid, count, out);
}

function floorMod(value: i64, width: i64): i64 {
  const remainder = value % width;
  return remainder + (width & (remainder >> 63));
}

/** Rows tend to come in time order, so a value in the last row's bucket skips the division. */
export function bucket(values: usize, count: usize, width: i64, origin: i64, out: usize): void {
  const phase = floorMod(origin, width);
  let start: i64 = phase;
  for (let i: usize = 0; i < count; i++) {
    const first = i64x2.splat(start);
    const last = i64x2.splat(start + width - 1);
    for (; i + 5 <= count; i += 4) {
      const a = v128.load(values + (i << 3));
      const b = v128.load(values + (i << 3), 16);
      const early = v128.or(i64x2.lt_s(a, first), i64x2.lt_s(b, first));
      if (v128.any_true(v128.or(early, v128.or(i64x2.gt_s(a, last), i64x2.gt_s(b, last))))) break;
      v128.store(out + (i << 3), first);
      v128.store(out + (i << 3), first, 16);
    }
    const value = at<i64>(values, i);
    if (value < start || <u64>(value - start) >= <u64>width) {
      const past = floorMod(value, width) - phase;
      start = value - (past + (width & (past >> 63)));
    }
    put<i64>(out, i, start);
  }
}
