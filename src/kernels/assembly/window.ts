// Over rows in a window's order. A run is a partition or a set of peers; `firsts` marks the first row of each.
// A row's frame lies from `low` up to `high`. Neither ever decreases from one row to the next.
import { equalBytes } from './bytes';
import { at, put } from './lanes';

/** Marks each row whose key differs from that of the row before. `offsets` is 0 if `values` are words. */
export function markChanges(values: usize, offsets: usize, valid: usize, rows: usize, count: usize, out: usize): void {
  for (let i: usize = 1; i < count; i++) {
    const a = at<u32>(rows, i - 1);
    const b = at<u32>(rows, i);
    let isSame: bool;
    if (valid !== 0 && !(load<u8>(valid + a) & load<u8>(valid + b))) {
      isSame = load<u8>(valid + a) === load<u8>(valid + b);
    } else if (!offsets) isSame = at<u64>(values, a) === at<u64>(values, b);
    else {
      const length = at<u32>(offsets, a + 1) - at<u32>(offsets, a);
      isSame =
        length === at<u32>(offsets, b + 1) - at<u32>(offsets, b) &&
        equalBytes(values + at<u32>(offsets, a), values + at<u32>(offsets, b), length);
    }
    store<u8>(out + i, load<u8>(out + i) | u8(!isSame));
  }
}

/** For each row, where its run starts. */
export function runStarts(firsts: usize, count: u32, out: usize): void {
  for (let i: u32 = 0, start: u32 = 0; i < count; i++) {
    start = select<u32>(i, start, load<u8>(firsts + i));
    put<u32>(out, i, start);
  }
}

/** For each row, where the next run starts. */
export function runEnds(firsts: usize, count: u32, out: usize): void {
  for (let i = count, end = count; i-- > 0;) {
    put<u32>(out, i, end);
    end = select<u32>(i, end, load<u8>(firsts + i));
  }
}

/** How many rows are set before each row, and then in all. */
export function countBefore(mask: usize, count: usize, out: usize): void {
  let seen: u32 = 0;
  store<u32>(out, 0);
  for (let i: usize = 0; i < count; i++) put<u32>(out, i + 1, (seen += load<u8>(mask + i)));
}

/** out[i] = i + offset, kept within the row's partition. */
export function boundByRows(offset: i32, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) put<i32>(out, i, min(max(i + offset, at<i32>(starts, i)), at<i32>(ends, i)));
}

/** The first row of the partition whose key is not before the row's limit or, for `isEnd`, is after it. */
export function boundByValue(
  keys: usize,
  limits: usize,
  valid: usize,
  descends: bool,
  isEnd: bool,
  starts: usize,
  ends: usize,
  peers: usize,
  count: u32,
  out: usize,
): void {
  const flip: i64 = descends ? -1 : 0;
  for (let i: u32 = 0, place: u32 = 0; i < count; i++) {
    if (valid !== 0 && !load<u8>(valid + i)) place = at<u32>(peers, i);
    else {
      const limit = at<i64>(limits, i) ^ flip;
      for (place = max(place, at<u32>(starts, i)); place < at<u32>(ends, i); place++) {
        const key = at<i64>(keys, place) ^ flip;
        if (valid !== 0 && !load<u8>(valid + place) ? place > i : isEnd ? key > limit : key >= limit) break;
      }
    }
    put<u32>(out, i, place);
  }
}

/** out[i] = max(high[i] - low[i], 0) */
export function frameSizes(low: usize, high: usize, count: usize, out: usize): void {
  for (let place: usize = 0; place < count << 2; place += 16) {
    v128.store(out + place, i32x4.max_s(i32x4.sub(v128.load(high + place), v128.load(low + place)), i32x4.splat(0)));
  }
}

// `Fold` in ../lanes.ts has the same numbers.
const SUM_DOUBLES = 0;
const SUM_LONGS = 1;
const GREATEST = 2;

let overflow: i64 = 0;

function combine(fold: i32, a: i64, b: i64): i64 {
  if (fold === SUM_DOUBLES) return reinterpret<i64>(reinterpret<f64>(a) + reinterpret<f64>(b));
  if (fold !== SUM_LONGS) return fold === GREATEST ? max(a, b) : min(a, b);
  overflow |= (a ^ (a + b)) & (b ^ (a + b));
  return a + b;
}

/**
 * Folds each frame's words in constant time a row, and with no subtraction to lose a double's digits: a frame is a
 * suffix of the rows before `split`, which `suffixes` holds folded, and all the rows since. False if a sum overflows.
 */
export function foldFrames(
  fold: i32,
  neutral: i64,
  words: usize,
  low: usize,
  high: usize,
  count: usize,
  suffixes: usize,
  out: usize,
): bool {
  let split: u32 = 0;
  let end: u32 = 0;
  let since = neutral;
  overflow = 0;
  for (let i: usize = 0; i < count; i++) {
    const from = at<u32>(low, i);
    const to = max(from, at<u32>(high, i));
    if (from > split) {
      let folded = neutral;
      for (let row = end; row-- > from;) put<i64>(suffixes, row, (folded = combine(fold, at<i64>(words, row), folded)));
      split = end = max(end, from);
      since = neutral;
    }
    for (; end < to; end++) since = combine(fold, since, at<i64>(words, end));
    put<i64>(out, i, from < split ? combine(fold, at<i64>(suffixes, from), since) : since);
  }
  return overflow >= 0;
}

/**
 * Marks the rows that fewer than `limit` earlier rows of their group beat. `best` holds each group's `limit` best
 * scores, worst first. A score is a word that is greater the sooner its row comes, so zeros stand for no rows.
 */
export function markContenders(
  best: usize,
  limit: usize,
  descends: bool,
  groups: usize,
  words: usize,
  count: usize,
  out: usize,
): void {
  const flip: u64 = descends ? i64.MIN_VALUE : i64.MAX_VALUE;
  for (let i: usize = 0; i < count; i++) {
    const scores = best + (groups ? (usize(at<u32>(groups, i)) * limit) << 3 : 0);
    const score = at<u64>(words, i) ^ flip;
    const contends = score >= load<u64>(scores);
    store<u8>(out + i, contends);
    if (!contends) continue;
    let place: usize = 1;
    for (; place < limit && at<u64>(scores, place) < score; place++)
      put<u64>(scores, place - 1, at<u64>(scores, place));
    put<u64>(scores, place - 1, score);
  }
}
