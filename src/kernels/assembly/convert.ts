import { at, F32, F64, floatToWord, I32, I64, put, U16, U8, wordToFloat } from './lanes';
import { fourCodes } from './pack';

function convertAll<From, To>(values: usize, valid: usize, count: usize, out: usize): bool {
  for (let i: usize = 0; i < count; i++) {
    const value = at<From>(values, i);
    const converted = <To>value;
    let fits = true;
    if (isInteger<To>() && isFloat<From>()) {
      const bound = sizeof<To>() === 8 ? -f64(i64.MIN_VALUE) : -f64(i32.MIN_VALUE);
      fits = trunc(<f64>value) >= -bound && <f64>value < bound;
    } else if (isFloat<To>()) {
      if (sizeof<To>() < sizeof<From>()) fits = isFinite(converted) || !isFinite(value);
    } else if (sizeof<To>() < sizeof<From>()) fits = <From>converted === value;

    if (!fits && (!valid || load<u8>(valid + i))) return false;
    put<To>(out, i, converted);
  }
  return true;
}

function convertFrom<From>(to: i32, values: usize, valid: usize, count: usize, out: usize): bool {
  if (to === U16) return convertAll<From, u16>(values, valid, count, out);
  if (to === I32) return convertAll<From, i32>(values, valid, count, out);
  if (to === I64) return convertAll<From, i64>(values, valid, count, out);
  if (to === F32) return convertAll<From, f32>(values, valid, count, out);
  return convertAll<From, f64>(values, valid, count, out);
}

/** Converts between numeric lanes. False if a row that is not null does not fit. */
export function convert(from: i32, to: i32, values: usize, valid: usize, count: usize, out: usize): bool {
  if (from === I32 && (to === I64 || to === F64)) {
    for (let i: usize = 0; i < count; i += 2) {
      const two = v128.load64_zero(values + (i << 2));
      v128.store(out + (i << 3), to === I64 ? i64x2.extend_low_i32x4_s(two) : f64x2.convert_low_i32x4_s(two));
    }
    return true;
  }
  if (from <= U16 && to === I32) {
    for (let i: usize = 0; i < count; i += 4) {
      v128.store(out + (i << 2), from === U8 ? fourCodes<u8>(values, i) : fourCodes<u16>(values, i));
    }
    return true;
  }
  if (from === U8) return convertFrom<u8>(to, values, valid, count, out);
  if (from === U16) return convertFrom<u16>(to, values, valid, count, out);
  if (from === I32) return convertFrom<i32>(to, values, valid, count, out);
  if (from === I64) return convertFrom<i64>(to, values, valid, count, out);
  if (from === F32) return convertFrom<f32>(to, values, valid, count, out);
  return convertFrom<f64>(to, values, valid, count, out);
}

/** Whether every 64-bit integer that is not null lies from `-bound` to `bound`. */
export function allWithin(values: usize, valid: usize, count: usize, bound: i64): bool {
  const bounds = i64x2.splat(bound);
  let signs = i64x2.splat(0);
  for (let i: usize = 0; i + 2 <= count; i += 2) {
    const two = v128.load(values + (i << 3));
    signs = v128.or(signs, v128.or(i64x2.add(bounds, two), i64x2.sub(bounds, two)));
  }
  for (let i: usize = i64x2.bitmask(signs) ? 0 : count & ~1; i < count; i++) {
    if (u64(at<i64>(values, i) + bound) > u64(2 * bound) && (!valid || load<u8>(valid + i))) return false;
  }
  return true;
}

/** Floats as 64-bit integers that are equal, and ordered, exactly when the floats are. */
export function floatsToWords(lane: i32, values: usize, count: usize, out: usize): void {
  if (lane === F32) for (let i: usize = 0; i < count; i++) put<i64>(out, i, floatToWord(at<f32>(values, i)));
  else for (let i: usize = 0; i < count; i++) put<i64>(out, i, floatToWord(at<f64>(values, i)));
}

/** Turns words back into values of a narrower or a floating-point lane. */
export function wordsToValues(lane: i32, words: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const word = at<i64>(words, i);
    if (lane === F64) put<f64>(out, i, wordToFloat(word));
    else if (lane === I32) put<i32>(out, i, <i32>word);
    else if (lane === F32) put<f32>(out, i, <f32>wordToFloat(word));
    else if (lane === U16) put<u16>(out, i, <u16>word);
    else put<u8>(out, i, <u8>word);
  }
}

/** Each 64-bit integer in decimal, which takes at most 20 bytes. */
export function printLongs(values: usize, count: usize, offsets: usize, out: usize): void {
  let size: usize = 0;
  store<u32>(offsets, 0);
  for (let i: usize = 0; i < count; i++) {
    const value = at<i64>(values, i);
    if (value < 0) store<u8>(out + size++, 0x2d);
    let rest = <u64>(value < 0 ? -value : value);
    size++;
    for (let power: u64 = 10; power <= rest; power *= 10) size++;
    let place = out + size;
    do {
      store<u8>(--place, 0x30 + <u32>(rest % 10));
      rest /= 10;
    } while (rest);
    put<u32>(offsets, i + 1, size);
  }
}
