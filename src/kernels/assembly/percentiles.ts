// Values are words, which order as integers.
import { at, floatToWord, put, wordToFloat } from './lanes';

// `RULES` in src/exec/aggregate/percentile.ts has the same numbers.
const PAST = 0;
const REACHING = 1;

/** A place among `count` sorted values. Only the interpolating rule gives one between two. */
function placeOf(rule: i32, percent: f64, count: u32): f64 {
  const share = (f64(count) * percent) / 100;
  if (rule === PAST) return min(floor(share), f64(count - 1));
  return rule === REACHING ? max(ceil(share) - 1, 0) : (f64(count - 1) * percent) / 100;
}

function interpolate(below: i64, above: i64, fraction: f64): i64 {
  return below === above ? below : floatToWord(wordToFloat(below) * (1 - fraction) + wordToFloat(above) * fraction);
}

/** Gives each element of some lists its list's 32-bit id. */
export function repeatIds(ids: usize, offsets: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const four = v128.load32_splat(ids + (i << 2));
    const end = out + ((at<u32>(offsets, i + 1) - at<u32>(offsets, i)) << 2);
    for (; out < end; out += 16) v128.store(out, four);
    out = end;
  }
}

/** A counting sort of words by their groups. `offsets`, of `groupCount + 2` zeros, comes to hold where each starts. */
export function groupWords(
  groups: usize,
  words: usize,
  count: usize,
  groupCount: usize,
  offsets: usize,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const tally = offsets + 8 + (at<u32>(groups, i) << 2);
    store<u32>(tally, load<u32>(tally) + 1);
  }
  for (let group: usize = 2; group <= groupCount; group++) {
    put<u32>(offsets, group, at<u32>(offsets, group) + at<u32>(offsets, group - 1));
  }
  for (let i: usize = 0; i < count; i++) {
    const cursor = offsets + 4 + (at<u32>(groups, i) << 2);
    const place = load<u32>(cursor);
    store<u32>(cursor, place + 1);
    put<i64>(out, place, at<i64>(words, i));
  }
}

/** Moves the words below the pivot to the front, with no branch to mispredict. Returns the address of the rest. */
function partition(start: usize, end: usize, pivot: i64, takesEqual: bool): usize {
  if (takesEqual && pivot === i64.MAX_VALUE) return end;
  const bound = pivot + i64(takesEqual);
  let rest = start;
  for (let place = start; place < end; place += 8) {
    const word = load<i64>(place);
    store<i64>(place, load<i64>(rest));
    store<i64>(rest, word);
    rest += usize(word < bound) << 3;
  }
  return rest;
}

let seed: u64 = 1;

/** Pivots are drawn, so that no order of the values is a slow one. */
function anyWord(start: usize, end: usize): i64 {
  seed = seed * 6364136223846793005 + 1442695040888963407;
  return at<i64>(start, <usize>(((seed >> 32) * u64((end - start) >> 3)) >> 32));
}

/** Quickselect: puts at `wanted` the word that a sort would, with none less after it. */
function selectWord(start: usize, end: usize, wanted: usize): void {
  while (end - start > 8) {
    const a = anyWord(start, end);
    const b = anyWord(start, end);
    const pivot = max(min(a, b), min(max(a, b), anyWord(start, end)));
    const rest = partition(start, end, pivot, false);
    if (wanted < rest) end = rest;
    else if (rest > start) start = rest;
    else if ((start = partition(start, end, pivot, true)) > wanted) return;
  }
}

/** For some 32-bit `groups`, whose words lie between `offsets`. It reorders each one's words. */
export function percentilesOfGroups(
  rule: i32,
  percent: f64,
  offsets: usize,
  words: usize,
  groups: usize,
  count: usize,
  out: usize,
  valid: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const start = words + (at<u32>(offsets, at<u32>(groups, i)) << 3);
    const end = words + (at<u32>(offsets, at<u32>(groups, i) + 1) << 3);
    let word: i64 = 0;
    if (end > start) {
      const place = placeOf(rule, percent, <u32>((end - start) >> 3));
      const wanted = start + ((<usize>place) << 3);
      selectWord(start, end, wanted);
      word = load<i64>(wanted);
      if (place > floor(place)) {
        let above = i64.MAX_VALUE;
        for (let next = wanted + 8; next < end; next += 8) above = min(above, load<i64>(next));
        word = interpolate(word, above, place - floor(place));
      }
    }
    put<i64>(out, i, word);
    store<u8>(valid + i, end > start);
  }
}

// A Fenwick tree, counted from 1, tallies which of `size` ranks are in the frame.

function tally(tree: usize, size: u32, rank: u32, change: i32): void {
  for (let node = rank + 1; node <= size; node += node & -node) put<i32>(tree, node, at<i32>(tree, node) + change);
}

/** The rank that has `before` others of the frame below it. */
function rankAt(tree: usize, size: u32, before: u32): u32 {
  let rank: u32 = 0;
  for (let step: u32 = 1 << (31 - clz(size)); step; step >>= 1) {
    if (rank + step > size || at<u32>(tree, rank + step) > before) continue;
    rank += step;
    before -= at<u32>(tree, rank);
  }
  return rank;
}

/** `ranks` holds each of `size` rows' place in `sorted`. `tree` is `size + 1` zeros. An empty frame gives 0. */
export function percentilesOfFrames(
  rule: i32,
  percent: f64,
  ranks: usize,
  sorted: usize,
  size: u32,
  low: usize,
  high: usize,
  frames: usize,
  tree: usize,
  out: usize,
): void {
  let start: u32 = 0;
  let end: u32 = 0;
  let word: i64 = 0;
  for (let i: usize = 0; i < frames; i++) {
    const from = at<u32>(low, i);
    const to = max(from, at<u32>(high, i));
    if (from !== start || to !== end) {
      for (; end < to; end++) tally(tree, size, at<u32>(ranks, end), 1);
      for (; start < from; start++) tally(tree, size, at<u32>(ranks, start), -1);
      word = 0;
      if (to > from) {
        const place = placeOf(rule, percent, to - from);
        word = at<i64>(sorted, rankAt(tree, size, <u32>place));
        if (place > floor(place)) {
          word = interpolate(word, at<i64>(sorted, rankAt(tree, size, <u32>place + 1)), place - floor(place));
        }
      }
    }
    put<i64>(out, i, word);
  }
}
