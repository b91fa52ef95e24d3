// Times as the numbers of the equal spans that they fall in.
import { doublesToInts, longsToDoubles } from './doubles';
import { at, put } from './lanes';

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
  let i: usize = 0;
  for (; i + 4 <= count; i += 4) {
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

/** The greatest of the times that are not null, or with a `sign` of -1 the least. It is infinite if there is none. */
export function latestTime(times: usize, valid: usize, count: usize, sign: f64): f64 {
  let latest = -Infinity;
  for (let i: usize = 0; i < count; i++) {
    const time = sign * <f64>at<i64>(times, i);
    if (time > latest && (!valid || load<u8>(valid + i))) latest = time;
  }
  return sign * latest;
}
