// Each kernel folds a batch into an array with one state for each group. `groups` is 0 when all rows are in group 0.
import { at, put } from './lanes';

function countWith<Id>(counts: usize, groups: usize, mask: usize, count: usize): void {
  if (mask) {
    for (let i: usize = 0; i < count; i++) {
      const group = <usize>at<Id>(groups, i);
      put<u32>(counts, group, at<u32>(counts, group) + load<u8>(mask + i));
    }
    return;
  }
  for (let i: usize = 0; i < count; i++) {
    const group = <usize>at<Id>(groups, i);
    put<u32>(counts, group, at<u32>(counts, group) + 1);
  }
}

/** Counts each group's rows, or those set in `mask` if there is one. */
export function countRows(counts: usize, groups: usize, idBytes: i32, mask: usize, count: usize): void {
  if (idBytes === 1) countWith<u8>(counts, groups, mask, count);
  else if (idBytes === 2) countWith<u16>(counts, groups, mask, count);
  else countWith<u32>(counts, groups, mask, count);
}

export function subtractCounts(a: usize, b: usize, count: usize, out: usize): void {
  for (let place: usize = 0; place < count << 2; place += 16) {
    v128.store(out + place, i32x4.sub(v128.load(a + place), v128.load(b + place)));
  }
}

function sumDoublesWith<Id>(sums: usize, groups: usize, values: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const group = <usize>at<Id>(groups, i);
    put<f64>(sums, group, at<f64>(sums, group) + at<f64>(values, i));
  }
}

function totalDoubles(values: usize, count: usize): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let i: usize = 0;
  for (; i + 8 <= count; i += 8) {
    const from = values + (i << 3);
    a = f64x2.add(a, v128.load(from));
    b = f64x2.add(b, v128.load(from, 16));
    c = f64x2.add(c, v128.load(from, 32));
    d = f64x2.add(d, v128.load(from, 48));
  }
  const lanes = f64x2.add(f64x2.add(a, b), f64x2.add(c, d));
  let total = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
  for (; i < count; i++) total += at<f64>(values, i);
  return total;
}

export function sumDoubles(sums: usize, groups: usize, idBytes: i32, values: usize, count: usize): void {
  if (!groups) store<f64>(sums, load<f64>(sums) + totalDoubles(values, count));
  else if (idBytes === 1) sumDoublesWith<u8>(sums, groups, values, count);
  else if (idBytes === 2) sumDoublesWith<u16>(sums, groups, values, count);
  else sumDoublesWith<u32>(sums, groups, values, count);
}

/** Adds to a sum, and returns a word whose sign bit tells of an overflow. */
function addLong(sums: usize, group: usize, value: i64): i64 {
  const before = at<i64>(sums, group);
  const after = before + value;
  put<i64>(sums, group, after);
  return (before ^ after) & (value ^ after);
}

function sumLongsWith<Id>(sums: usize, groups: usize, values: usize, count: usize): bool {
  let overflow: i64 = 0;
  for (let i: usize = 0; i < count; i++) overflow |= addLong(sums, <usize>at<Id>(groups, i), at<i64>(values, i));
  return overflow >= 0;
}

function totalLongs(sum: usize, values: usize, count: usize): bool {
  // A batch of values under 2^40 cannot overflow, so they are added unchecked and their size is checked afterwards.
  const bias = i64x2.splat((<i64>1) << 40);
  let total = i64x2.splat(0);
  let bits = total;
  let i: usize = 0;
  for (const end = min<usize>(count, 1 << 20); i + 4 <= end; i += 4) {
    const a = v128.load(values + (i << 3));
    const b = v128.load(values + (i << 3), 16);
    total = i64x2.add(total, i64x2.add(a, b));
    bits = v128.or(bits, v128.or(i64x2.add(a, bias), i64x2.add(b, bias)));
  }
  let overflow: i64 = 0;
  if (v128.any_true(i64x2.shr_u(bits, 41))) i = 0;
  else overflow = addLong(sum, 0, i64x2.extract_lane(total, 0) + i64x2.extract_lane(total, 1));
  for (; i < count; i++) overflow |= addLong(sum, 0, at<i64>(values, i));
  return overflow >= 0;
}

/** False if a sum overflows. */
export function sumLongs(sums: usize, groups: usize, idBytes: i32, values: usize, count: usize): bool {
  if (!groups) return totalLongs(sums, values, count);
  if (idBytes === 1) return sumLongsWith<u8>(sums, groups, values, count);
  if (idBytes === 2) return sumLongsWith<u16>(sums, groups, values, count);
  return sumLongsWith<u32>(sums, groups, values, count);
}

function extremeWith<Id>(best: usize, flip: i64, groups: usize, words: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const group = groups ? <usize>at<Id>(groups, i) : 0;
    const word = at<i64>(words, i);
    if ((word ^ flip) > (at<i64>(best, group) ^ flip)) put<i64>(best, group, word);
  }
}

/** Keeps each group's greatest or least word. */
export function extremeWords(best: usize, isMax: bool, groups: usize, idBytes: i32, words: usize, count: usize): void {
  const flip: i64 = isMax ? 0 : -1;
  if (idBytes === 1) extremeWith<u8>(best, flip, groups, words, count);
  else if (idBytes === 2) extremeWith<u16>(best, flip, groups, words, count);
  else extremeWith<u32>(best, flip, groups, words, count);
}

/** The greatest or least of some doubles, or NaN if they hold one. */
export function extremeDouble(isMax: bool, values: usize, count: usize): f64 {
  let a = v128.load64_splat(values);
  let b = a;
  let i: usize = 0;
  for (; i + 4 <= count; i += 4) {
    const from = values + (i << 3);
    a = isMax ? f64x2.max(a, v128.load(from)) : f64x2.min(a, v128.load(from));
    b = isMax ? f64x2.max(b, v128.load(from, 16)) : f64x2.min(b, v128.load(from, 16));
  }
  a = isMax ? f64x2.max(a, b) : f64x2.min(a, b);
  const x = f64x2.extract_lane(a, 0);
  const y = f64x2.extract_lane(a, 1);
  let best = isMax ? max(x, y) : min(x, y);
  for (; i < count; i++) best = isMax ? max(best, at<f64>(values, i)) : min(best, at<f64>(values, i));
  return best;
}
