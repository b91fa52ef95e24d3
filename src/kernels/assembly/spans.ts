// Times as the numbers of the equal spans that they fall in.
import { doublesToInts, longsToDoubles } from './doubles';
import { at, put } from './lanes';

const RUN: usize = 128;

/** Whether a run of times all lie from `first` up to `first + width`. Its last is looked at first. */
function allInSpan(times: usize, first: i64, width: i64): bool {
  if (<u64>(at<i64>(times, RUN - 1) - first) >= <u64>width) return false;
  const firsts = i64x2.splat(first);
  const lasts = i64x2.splat(first + width - 1);
  let early = i64x2.splat(0);
  let late = early;
  for (let place: usize = 0; place < RUN * 8; place += 32) {
    const a = v128.load(times + place);
    const b = v128.load(times + place, 16);
    early = v128.or(early, v128.or(i64x2.sub(a, firsts), i64x2.sub(b, firsts)));
    late = v128.or(late, v128.or(i64x2.sub(lasts, a), i64x2.sub(lasts, b)));
  }
  return !i64x2.bitmask(v128.or(early, late));
}

/** Half a unit keeps a product with the reciprocal clear of the whole numbers, for dividends below 2^48. */
function quotients(wholes: v128, reciprocal: v128): v128 {
  return f64x2.floor(f64x2.mul(f64x2.add(wholes, f64x2.splat(0.5)), reciprocal));
}

/**
 * out[i] = (times[i] - start) / width, and its remainder by `period` unless that is 0. False unless every time lies
 * from `start` up to `start + extent`; the extent is at most 2^48.
 */
export function spanIds(
  times: usize,
  count: usize,
  start: i64,
  extent: i64,
  width: f64,
  period: f64,
  out: usize,
): bool {
  const starts = i64x2.splat(start);
  const lasts = i64x2.splat(start + extent - 1);
  const perWidth = f64x2.splat(1 / width);
  const periods = f64x2.splat(period);
  const perPeriod = f64x2.splat(1 / period);
  let signs = i64x2.splat(0);
  // Rows tend to come in time order, so each run is first tried against the span of the row before it.
  let i: usize = 0;
  for (; i + 4 <= count; i += 4) {
    if (i % RUN === 0 && i > 0 && i + RUN <= count) {
      const before = at<i64>(times, i - 1);
      if (allInSpan(times + (i << 3), before - <i64>(<u64>(before - start) % <u64>width), <i64>width)) {
        const id = v128.load32_splat(out + (i << 2) - 4);
        for (let row: usize = 0; row < RUN; row += 4) v128.store(out + ((i + row) << 2), id);
        i += RUN - 4;
        continue;
      }
    }
    const a = v128.load(times + (i << 3));
    const b = v128.load(times + (i << 3), 16);
    const aPast = i64x2.sub(a, starts);
    const bPast = i64x2.sub(b, starts);
    signs = v128.or(signs, v128.or(v128.or(aPast, bPast), v128.or(i64x2.sub(lasts, a), i64x2.sub(lasts, b))));
    let low = quotients(longsToDoubles(aPast), perWidth);
    let high = quotients(longsToDoubles(bPast), perWidth);
    if (period) {
      low = f64x2.sub(low, f64x2.mul(quotients(low, perPeriod), periods));
      high = f64x2.sub(high, f64x2.mul(quotients(high, perPeriod), periods));
    }
    v128.store(out + (i << 2), doublesToInts(low, high));
  }
  for (; i < count; i++) {
    const past = <u64>(at<i64>(times, i) - start);
    if (past >= <u64>extent) return false;
    put<u32>(out, i, <u32>(period ? (past / <u64>width) % <u64>period : past / <u64>width));
  }
  return !i64x2.bitmask(signs);
}
