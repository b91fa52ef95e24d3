// `groups` is 0 when all rows are in group 0.
import { at, put } from './lanes';

const LANES = memory.data(16, 16);

function extremeWith<Id>(best: usize, flip: i64, groups: usize, words: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const group = <usize>at<Id>(groups, i);
    const word = at<i64>(words, i);
    if ((word ^ flip) > (at<i64>(best, group) ^ flip)) put<i64>(best, group, word);
  }
}

function greater(a: v128, b: v128): v128 {
  return v128.bitselect(a, b, i64x2.gt_s(a, b));
}

function greatest(best: i64, flip: i64, words: usize, count: usize): i64 {
  const flips = i64x2.splat(flip);
  let lanes = i64x2.splat(best);
  let i: usize = 0;
  for (; i + 8 <= count; i += 8) {
    const from = words + (i << 3);
    const low = greater(v128.xor(v128.load(from), flips), v128.xor(v128.load(from, 16), flips));
    const high = greater(v128.xor(v128.load(from, 32), flips), v128.xor(v128.load(from, 48), flips));
    lanes = greater(lanes, greater(low, high));
  }
  best = max(i64x2.extract_lane(lanes, 0), i64x2.extract_lane(lanes, 1));
  for (; i < count; i++) best = max(best, at<i64>(words, i) ^ flip);
  return best;
}

/** Keeps each group's greatest or least word. */
export function extremeWords(best: usize, isMax: bool, groups: usize, idBytes: i32, words: usize, count: usize): void {
  const flip: i64 = isMax ? 0 : -1;
  if (!groups) store<i64>(best, greatest(load<i64>(best) ^ flip, flip, words, count) ^ flip);
  else if (idBytes === 1) extremeWith<u8>(best, flip, groups, words, count);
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

function extremeIdOf<Id>(isMax: bool, ids: usize, count: usize): u32 {
  const flip = i8x16.splat(isMax ? 0 : -1);
  let lanes = i8x16.splat(0);
  let i: usize = 0;
  for (; i + 16 / sizeof<Id>() <= count; i += 16 / sizeof<Id>()) {
    lanes = v128.max<Id>(lanes, v128.xor(v128.load(ids + (i << alignof<Id>())), flip));
  }
  v128.store(LANES, lanes);
  let best: Id = 0;
  for (let lane: usize = 0; lane < 16 / sizeof<Id>(); lane++) best = max<Id>(best, at<Id>(LANES, lane));
  for (; i < count; i++) best = max<Id>(best, isMax ? at<Id>(ids, i) : ~at<Id>(ids, i));
  return <Id>(isMax ? best : ~best);
}

export function extremeId(isMax: bool, ids: usize, idBytes: i32, count: usize): u32 {
  if (idBytes === 1) return extremeIdOf<u8>(isMax, ids, count);
  return idBytes === 2 ? extremeIdOf<u16>(isMax, ids, count) : extremeIdOf<u32>(isMax, ids, count);
}
