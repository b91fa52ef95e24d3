import { equalBytes, orderBytes } from './bytes';
import { at, F32, I32, I64, narrow32, TEXT, U8 } from './lanes';

// The other three comparisons are these, inverted. `Test` in ../lanes.ts has the same numbers.
const EQUAL = 0;
const LESS = 1;

// Type parameters that pick a comparison at compile time, by their size.
type Equal = u8;
type Less = u16;
type AtMost = u32;
type Between = u64;

function test<T, Test>(a: usize, b: usize): v128 {
  if (sizeof<Test>() === sizeof<Equal>()) return v128.eq<T>(v128.load(a), v128.load(b));
  if (sizeof<Test>() === sizeof<Less>()) return v128.lt<T>(v128.load(a), v128.load(b));
  const value = v128.load(a);
  if (sizeof<Test>() === sizeof<AtMost>()) return v128.le<T>(value, v128.load(b));
  return v128.and(v128.ge<T>(value, v128.load(b)), v128.le<T>(value, v128.load(b, 128)));
}

/** Four rows' results as 32-bit lanes. */
function testFour<T, Test>(a: usize, b: usize): v128 {
  if (sizeof<T>() === 4) return test<T, Test>(a, b);
  return v128.shuffle<i32>(test<T, Test>(a, b), test<T, Test>(a + 16, b + 16), 0, 2, 4, 6);
}

function compareWith<T, Test>(a: usize, b: usize, step: usize, count: usize, invert: bool, out: usize): void {
  const flip = i8x16.splat(<i8>invert);
  const four = 4 * sizeof<T>();
  for (let i: usize = 0; i < count; i += 16, a += 4 * four, b += step * 4 * four) {
    let hits: v128;
    if (sizeof<T>() === 1) hits = test<T, Test>(a, b);
    else {
      hits = narrow32(
        testFour<T, Test>(a, b),
        testFour<T, Test>(a + four, b + four),
        testFour<T, Test>(a + 2 * four, b + 2 * four),
        testFour<T, Test>(a + 3 * four, b + 3 * four),
      );
    }
    v128.store(out + i, v128.xor(i8x16.neg(hits), flip));
  }
}

function compareOf<T>(kind: i32, a: usize, b: usize, step: usize, count: usize, invert: bool, out: usize): void {
  if (kind === EQUAL) compareWith<T, Equal>(a, b, step, count, invert, out);
  else if (kind === LESS) compareWith<T, Less>(a, b, step, count, invert, out);
  else compareWith<T, AtMost>(a, b, step, count, invert, out);
}

/** A NaN in `a` fails every test, so it is the greatest value once inverted. `b` must hold none. */
export function compareFixed(
  lane: i32,
  kind: i32,
  invert: bool,
  a: usize,
  b: usize,
  step: usize,
  count: usize,
  out: usize,
): void {
  if (lane === U8) compareOf<u8>(kind, a, b, step, count, invert, out);
  else if (lane === I32) compareOf<i32>(kind, a, b, step, count, invert, out);
  else if (lane === I64) compareOf<i64>(kind, a, b, step, count, invert, out);
  else if (lane === F32) compareOf<f32>(kind, a, b, step, count, invert, out);
  else compareOf<f64>(kind, a, b, step, count, invert, out);
}

/** `bounds` is two constants, the least and the greatest value that pass. */
export function between(lane: i32, values: usize, bounds: usize, count: usize, out: usize): void {
  if (lane === I32) compareWith<i32, Between>(values, bounds, 0, count, false, out);
  else if (lane === I64) compareWith<i64, Between>(values, bounds, 0, count, false, out);
  else compareWith<f64, Between>(values, bounds, 0, count, false, out);
}

/** Sets the byte of each sorted entry that is among the sought. Both are words, or else have offsets. */
export function markSorted(
  isText: bool,
  offsets: usize,
  entries: usize,
  size: usize,
  soughtOffsets: usize,
  sought: usize,
  count: usize,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    for (let low: usize = 0, high = size; low < high;) {
      const middle = (low + high) >> 1;
      let order: i32;
      if (offsets) {
        const a = at<u32>(offsets, middle);
        const b = at<u32>(soughtOffsets, i);
        const bLength = at<u32>(soughtOffsets, i + 1) - b;
        order = orderBytes(entries + a, at<u32>(offsets, middle + 1) - a, sought + b, bLength, isText);
      } else
        order = i32(at<i64>(entries, middle) > at<i64>(sought, i)) - i32(at<i64>(entries, middle) < at<i64>(sought, i));
      if (order === 0) store<u8>(out + middle, 1);
      if (order <= 0) low = middle + 1;
      if (order >= 0) high = middle;
    }
  }
}

export function compareVariable(
  lane: i32,
  kind: i32,
  invert: bool,
  aOffsets: usize,
  aBytes: usize,
  bOffsets: usize,
  bBytes: usize,
  step: usize,
  count: usize,
  out: usize,
): void {
  for (let i: usize = 0, j: usize = 0; i < count; i++, j += step) {
    const a = at<u32>(aOffsets, i);
    const b = at<u32>(bOffsets, j);
    const aLength = at<u32>(aOffsets, i + 1) - a;
    const bLength = at<u32>(bOffsets, j + 1) - b;
    const holds =
      kind === EQUAL
        ? aLength === bLength && equalBytes(aBytes + a, bBytes + b, aLength)
        : orderBytes(aBytes + a, aLength, bBytes + b, bLength, lane === TEXT) < (kind === LESS ? 0 : 1);
    store<u8>(out + i, holds !== invert);
  }
}
