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
      put<T>(out, i, <T>(<f64>at<T>(a, i * (aStep >> 4)) % <f64>at<T>(b, i * (bStep >> 4))));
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
  if (lane === I32) return integers<i32>(operator, a, aStep, b, bStep, valid, count, out);
  return integers<i64>(operator, a, aStep, b, bStep, valid, count, out);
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
