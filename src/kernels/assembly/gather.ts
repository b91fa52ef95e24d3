import { copyBytes } from './bytes';
import { at, put } from './lanes';

function gatherWith<T, Id>(values: usize, ids: usize, count: usize, out: usize): void {
  const end = ids + (count << alignof<Id>());
  for (; ids + 4 * sizeof<Id>() <= end; ids += 4 * sizeof<Id>(), out += 4 * sizeof<T>()) {
    const a = at<T>(values, <usize>load<Id>(ids));
    const b = at<T>(values, <usize>load<Id>(ids, sizeof<Id>()));
    const c = at<T>(values, <usize>load<Id>(ids, 2 * sizeof<Id>()));
    const d = at<T>(values, <usize>load<Id>(ids, 3 * sizeof<Id>()));
    store<T>(out, a);
    store<T>(out, b, sizeof<T>());
    store<T>(out, c, 2 * sizeof<T>());
    store<T>(out, d, 3 * sizeof<T>());
  }
  for (; ids < end; ids += sizeof<Id>(), out += sizeof<T>()) store<T>(out, at<T>(values, <usize>load<Id>(ids)));
}

function gatherOf<T>(values: usize, ids: usize, idBytes: i32, count: usize, out: usize): void {
  if (idBytes === 1) gatherWith<T, u8>(values, ids, count, out);
  else if (idBytes === 2) gatherWith<T, u16>(values, ids, count, out);
  else gatherWith<T, u32>(values, ids, count, out);
}

/** out[i] = values[ids[i]] */
export function gather(values: usize, width: i32, ids: usize, idBytes: i32, count: usize, out: usize): void {
  if (width === 1) gatherOf<u8>(values, ids, idBytes, count, out);
  else if (width === 2) gatherOf<u16>(values, ids, idBytes, count, out);
  else if (width === 4) gatherOf<u32>(values, ids, idBytes, count, out);
  else gatherOf<u64>(values, ids, idBytes, count, out);
}

/** The offsets of the chosen ranges when laid end to end. Returns their total length, which may pass 32 bits. */
export function gatherOffsets(offsets: usize, ids: usize, count: usize, out: usize): f64 {
  let total: u64 = 0;
  store<u32>(out, 0);
  for (let i: usize = 0; i < count; i++) {
    const id = at<u32>(ids, i);
    total += at<u32>(offsets, id + 1) - at<u32>(offsets, id);
    put<u32>(out, i + 1, <u32>total);
  }
  return <f64>total;
}

export function gatherBytes(offsets: usize, bytes: usize, ids: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const id = at<u32>(ids, i);
    const start = at<u32>(offsets, id);
    const length = at<u32>(offsets, id + 1) - start;
    copyBytes(out, bytes + start, length);
    out += length;
  }
}

/** The index of each element of the chosen lists. */
export function gatherElements(offsets: usize, ids: usize, count: usize, out: usize): void {
  let next: usize = 0;
  for (let i: usize = 0; i < count; i++) {
    const id = at<u32>(ids, i);
    for (let element = at<u32>(offsets, id), end = at<u32>(offsets, id + 1); element < end; element++) {
      put<u32>(out, next++, element);
    }
  }
}

/** One output row for each element, and one marked null for each list that is null or empty. Returns how many. */
export function unnest(offsets: usize, valid: usize, count: usize, rows: usize, elements: usize, mask: usize): i32 {
  let next: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    const start = at<u32>(offsets, row);
    const end = at<u32>(offsets, row + 1);
    const isNull = start === end || (valid !== 0 && !load<u8>(valid + row));
    const past = isNull ? start + 1 : end;
    for (let element = start; element < past; element++, next++) {
      put<u32>(rows, next, row);
      put<u32>(elements, next, isNull ? 0 : element);
      store<u8>(mask + next, !isNull);
    }
  }
  return <i32>next;
}

/** out[i] = values[i] + shift, for offsets and indexes that move to another buffer. */
export function shiftIndexes(values: usize, count: usize, shift: i32, out: usize): void {
  for (let place: usize = 0; place < count << 2; place += 16) {
    v128.store(out + place, i32x4.add(v128.load(values + place), i32x4.splat(shift)));
  }
}

/** out[i] = first + i */
export function sequence(first: i32, count: usize, out: usize): void {
  let four = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  for (let place: usize = 0; place < count << 2; place += 16, four = i32x4.add(four, i32x4.splat(4))) {
    v128.store(out + place, four);
  }
}

/** Repeats the value at `from`. */
export function fill(from: usize, width: i32, count: usize, out: usize): void {
  let value = v128.load64_splat(from);
  if (width === 1) value = v128.load8_splat(from);
  else if (width === 2) value = v128.load16_splat(from);
  else if (width === 4) value = v128.load32_splat(from);
  for (let place: usize = 0; place < count * width; place += 16) v128.store(out + place, value);
}

/** As many mask bytes as a vector has lanes, each spread over its lane. */
function laneMask<T>(mask: usize): v128 {
  if (sizeof<T>() === 1) return i8x16.neg(v128.load(mask));
  if (sizeof<T>() === 2) return i16x8.neg(v128.load8x8_u(mask));
  if (sizeof<T>() === 4) {
    return i8x16.neg(i8x16.swizzle(v128.load32_zero(mask), i8x16(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3)));
  }
  return i8x16.neg(i8x16.swizzle(v128.load32_zero(mask), i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1)));
}

function blendOf<T>(mask: usize, a: usize, aStep: usize, b: usize, bStep: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i += 16 / sizeof<T>(), a += aStep << 4, b += bStep << 4, out += 16) {
    v128.store(out, v128.bitselect(v128.load(a), v128.load(b), laneMask<T>(mask + i)));
  }
}

/** out[i] = mask[i] ? a[i] : b[i] */
export function blend(
  width: i32,
  mask: usize,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  count: usize,
  out: usize,
): void {
  if (width === 1) blendOf<u8>(mask, a, aStep, b, bStep, count, out);
  else if (width === 2) blendOf<u16>(mask, a, aStep, b, bStep, count, out);
  else if (width === 4) blendOf<u32>(mask, a, aStep, b, bStep, count, out);
  else blendOf<u64>(mask, a, aStep, b, bStep, count, out);
}
