import { at, put } from './lanes';

// JavaScript's own, so the results are those of the bodies. Engines call them from Wasm with nothing boxed.
declare function log(x: f64): f64;
declare function log2(x: f64): f64;
declare function log10(x: f64): f64;
declare function exp(x: f64): f64;
declare function sin(x: f64): f64;
declare function cos(x: f64): f64;
declare function pow(x: f64, y: f64): f64;

// `MATH_FUNCTIONS` in ../lanes.ts has the same order.
const ABS = 0;
const FLOOR = 1;
// 2 is the ceiling.
const ROUND = 3;
const SIGN = 4;
const SQRT = 5;
const LN = 6;
const LOG2 = 7;
const LOG10 = 8;
const EXP = 9;
const SIN = 10;

/** To the nearest whole number, with halves going up. */
function halfUp(x: v128): v128 {
  const below = f64x2.floor(x);
  return f64x2.add(below, v128.and(f64x2.ge(f64x2.sub(x, below), f64x2.splat(0.5)), f64x2.splat(1)));
}

function signs(x: v128): v128 {
  const size = f64x2.abs(x);
  return v128.bitselect(v128.or(f64x2.splat(1), v128.xor(x, size)), x, f64x2.gt(size, f64x2.splat(0)));
}

/** A function of one double. Those that round give no negative zero. */
export function mapDoubles(code: i32, values: usize, count: usize, out: usize): void {
  if (code <= SQRT) {
    for (let place: usize = 0; place < count << 3; place += 16) {
      let x = v128.load(values + place);
      if (code === SQRT) x = f64x2.sqrt(x);
      else if (code === ABS) x = f64x2.abs(x);
      else if (code === SIGN) x = signs(x);
      else if (code === ROUND) x = halfUp(x);
      else x = f64x2.add(code === FLOOR ? f64x2.floor(x) : f64x2.ceil(x), f64x2.splat(0));
      v128.store(out + place, x);
    }
    return;
  }
  for (let i: usize = 0; i < count; i++) {
    let x = at<f64>(values, i);
    if (code === LN) x = log(x);
    else if (code === LOG2) x = log2(x);
    else if (code === LOG10) x = log10(x);
    else if (code === EXP) x = exp(x);
    else x = code === SIN ? sin(x) : cos(x);
    put<f64>(out, i, x);
  }
}

export function powers(a: usize, aStep: usize, b: usize, bStep: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const x = at<f64>(a, i * aStep);
    const y = at<f64>(b, i * bStep);
    put<f64>(out, i, y === 2 ? x * x : pow(x, y));
  }
}

/**
 * Rounds the digits that each double prints as, to a multiple of `step / scale`; one of those two is 1. `turn` is the
 * share of a step at which a value goes up: 0.5, or 1 to cut. A turning point of at most 15 digits is what its nearest
 * double prints as, so comparing the doubles compares the digits. False if a row that is not null has more digits.
 */
export function roundDoubles(
  values: usize,
  valid: usize,
  count: usize,
  step: f64,
  scale: f64,
  turn: f64,
  out: usize,
): bool {
  const limit = 1e13 / scale;
  const steps = f64x2.splat(step);
  const scales = f64x2.splat(scale);
  const perStep = f64x2.splat(scale / step);
  for (let i: usize = 0; i < count; i += 2) {
    const x = v128.load(values + (i << 3));
    const size = f64x2.abs(x);
    if (!i64x2.all_true(f64x2.lt(size, f64x2.splat(limit)))) {
      for (let row = i; row < min(i + 2, count); row++) {
        if (!(abs(at<f64>(values, row)) < limit) && (!valid || load<u8>(valid + row))) return false;
      }
    }
    const below = f64x2.floor(f64x2.sub(f64x2.mul(size, perStep), f64x2.splat(turn - 0.5)));
    const goesUp = f64x2.ge(size, f64x2.div(f64x2.mul(f64x2.add(below, f64x2.splat(turn)), steps), scales));
    const rounded = f64x2.div(f64x2.mul(f64x2.add(below, v128.and(goesUp, f64x2.splat(1))), steps), scales);
    v128.store(out + (i << 3), f64x2.add(v128.or(rounded, v128.xor(x, size)), f64x2.splat(0)));
  }
  return true;
}

export function hasNaN(values: usize, count: usize): bool {
  let found = i64x2.splat(0);
  let i: usize = 0;
  for (; i + 2 <= count; i += 2) {
    const x = v128.load(values + (i << 3));
    found = v128.or(found, f64x2.ne(x, x));
  }
  return v128.any_true(found) || (i < count && isNaN(at<f64>(values, i)));
}

/** The greatest integer that is not null, or if `isReversed` the least. With none it is the other extreme. */
export function greatestLong(values: usize, valid: usize, count: usize, isReversed: bool): f64 {
  const flip = <i64>-i32(isReversed);
  let greatest = i64.MIN_VALUE;
  for (let i: usize = 0; i < count; i++) {
    if (!valid || load<u8>(valid + i)) greatest = max(greatest, at<i64>(values, i) ^ flip);
  }
  return <f64>(greatest ^ flip);
}
