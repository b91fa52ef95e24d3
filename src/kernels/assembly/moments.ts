// A state is doubles: a count, then the mean of x and the sum of squared distances from it. That of pairs goes on with
// the same for y, and the sum of the products of the distances. Unlike plain sums of squares, these lose no digits to
// a large mean. `ys` is 0 where there are no pairs.
import { at, put } from './lanes';

const MEAN_X = 8;
const SQUARES_X = 16;
const MEAN_Y = 24;
const SQUARES_Y = 32;
const PRODUCTS = 40;

const SPARE = memory.data(48, 16);

function strideOf(isPair: bool): usize {
  return isPair ? 48 : 24;
}

function increase(address: usize, amount: f64): void {
  store<f64>(address, load<f64>(address) + amount);
}

/** Welford's update. */
function addRow(state: usize, xs: usize, ys: usize, row: usize): void {
  const before = load<f64>(state);
  const share = 1 / (before + 1);
  const weight = before * share;
  const dx = at<f64>(xs, row) - load<f64>(state, MEAN_X);
  store<f64>(state, before + 1);
  increase(state + MEAN_X, dx * share);
  increase(state + SQUARES_X, dx * weight * dx);
  if (!ys) return;
  const dy = at<f64>(ys, row) - load<f64>(state, MEAN_Y);
  increase(state + MEAN_Y, dy * share);
  increase(state + SQUARES_Y, dy * weight * dy);
  increase(state + PRODUCTS, dx * weight * dy);
}

function merge(state: usize, other: usize, isPair: bool): void {
  const before = load<f64>(state);
  const added = load<f64>(other);
  if (added === 0) return;
  const share = added / (before + added);
  const weight = before * share;
  const dx = load<f64>(other, MEAN_X) - load<f64>(state, MEAN_X);
  store<f64>(state, before + added);
  increase(state + MEAN_X, dx * share);
  increase(state + SQUARES_X, load<f64>(other, SQUARES_X) + dx * weight * dx);
  if (!isPair) return;
  const dy = load<f64>(other, MEAN_Y) - load<f64>(state, MEAN_Y);
  increase(state + MEAN_Y, dy * share);
  increase(state + SQUARES_Y, load<f64>(other, SQUARES_Y) + dy * weight * dy);
  increase(state + PRODUCTS, load<f64>(other, PRODUCTS) + dx * weight * dy);
}

function sumOfLanes(a: v128, b: v128): f64 {
  const both = f64x2.add(a, b);
  return f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1);
}

/** Measured from the first value, so that the mean of equal values is exact. `count` is a multiple of 4. */
function meanOf(values: usize, count: usize): f64 {
  const first = v128.load64_splat(values);
  let a = f64x2.splat(0);
  let b = a;
  for (let from = values; from < values + (count << 3); from += 32) {
    a = f64x2.add(a, f64x2.sub(v128.load(from), first));
    b = f64x2.add(b, f64x2.sub(v128.load(from, 16), first));
  }
  return load<f64>(values) + sumOfLanes(a, b) / f64(count);
}

function sumOfProducts(xs: usize, meanX: f64, ys: usize, meanY: f64, count: usize): f64 {
  const x = f64x2.splat(meanX);
  const y = f64x2.splat(meanY);
  let a = f64x2.splat(0);
  let b = a;
  for (let place: usize = 0; place < count << 3; place += 32) {
    a = f64x2.add(a, f64x2.mul(f64x2.sub(v128.load(xs + place), x), f64x2.sub(v128.load(ys + place), y)));
    b = f64x2.add(b, f64x2.mul(f64x2.sub(v128.load(xs + place, 16), x), f64x2.sub(v128.load(ys + place, 16), y)));
  }
  return sumOfLanes(a, b);
}

/** Rows of one group, in SIMD passes: first the means, then the distances from them. */
function addRun(state: usize, xs: usize, ys: usize, count: usize): void {
  const meanX = meanOf(xs, count);
  store<f64>(SPARE, f64(count));
  store<f64>(SPARE, meanX, MEAN_X);
  store<f64>(SPARE, sumOfProducts(xs, meanX, xs, meanX, count), SQUARES_X);
  if (ys) {
    const meanY = meanOf(ys, count);
    store<f64>(SPARE, meanY, MEAN_Y);
    store<f64>(SPARE, sumOfProducts(ys, meanY, ys, meanY, count), SQUARES_Y);
    store<f64>(SPARE, sumOfProducts(xs, meanX, ys, meanY, count), PRODUCTS);
  }
  merge(state, SPARE, ys !== 0);
}

/** `groups` are 32-bit, or 0 when all rows are in group 0. */
export function addMoments(states: usize, groups: usize, xs: usize, ys: usize, count: usize): void {
  const stride = strideOf(ys !== 0);
  let row: usize = groups ? 0 : count & ~3;
  if (row) addRun(states, xs, ys, row);
  for (; row < count; row++) inline.always(addRow(states + (groups ? at<u32>(groups, row) : 0) * stride, xs, ys, row));
}

export function mergeMoments(states: usize, isPair: bool, groups: usize, others: usize, count: usize): void {
  const stride = strideOf(isPair);
  for (let i: usize = 0; i < count; i++) {
    merge(states + (groups ? at<u32>(groups, i) : 0) * stride, others + i * stride, isPair);
  }
}

/** Each frame's state, by the method of `foldFrames`. `suffixes` has room for a state for each row, and one more. */
export function momentsOfFrames(
  xs: usize,
  ys: usize,
  low: usize,
  high: usize,
  frames: usize,
  suffixes: usize,
  out: usize,
): void {
  const stride = strideOf(ys !== 0);
  let split: u32 = 0;
  let end: u32 = 0;
  memory.fill(SPARE, 0, stride);
  for (let i: usize = 0; i < frames; i++) {
    const from = at<u32>(low, i);
    if (from > split) {
      split = end = max(end, from);
      memory.fill(SPARE, 0, stride);
      memory.fill(suffixes + end * stride, 0, stride);
      for (let row = end; row-- > from;) {
        copyState(suffixes + row * stride, suffixes + (row + 1) * stride, stride);
        addRow(suffixes + row * stride, xs, ys, row);
      }
    }
    for (; end < at<u32>(high, i); end++) addRow(SPARE, xs, ys, end);
    copyState(out + i * stride, SPARE, stride);
    if (from < split) merge(out + i * stride, suffixes + from * stride, ys !== 0);
  }
}

function copyState(to: usize, from: usize, stride: usize): void {
  for (let place: usize = 0; place < stride; place += 8) store<u64>(to + place, load<u64>(from + place));
}

/** Copies the states of some groups end to end, with their offsets. */
export function pickMoments(states: usize, stride: usize, groups: usize, count: usize, ends: usize, out: usize): void {
  store<u32>(ends, 0);
  for (let i: usize = 0; i < count; i++) {
    copyState(out + i * stride, states + at<u32>(groups, i) * stride, stride);
    put<u32>(ends, i + 1, (i + 1) * stride);
  }
}

/** The variance, or the covariance of pairs. `lost` is the degrees of freedom that it loses: 1 for a sample. */
export function spreadsOf(states: usize, isPair: bool, lost: f64, count: usize, out: usize, valid: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const state = states + i * strideOf(isPair);
    const freedom = load<f64>(state) - lost;
    put<f64>(out, i, freedom > 0 ? load<f64>(state + (isPair ? PRODUCTS : SQUARES_X)) / freedom : 0);
    store<u8>(valid + i, freedom > 0);
  }
}

export function correlationsOf(states: usize, count: usize, out: usize, valid: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const state = states + i * strideOf(true);
    const scale = sqrt(load<f64>(state, SQUARES_X)) * sqrt(load<f64>(state, SQUARES_Y));
    put<f64>(out, i, scale !== 0 ? max<f64>(-1, min<f64>(1, load<f64>(state, PRODUCTS) / scale)) : 0);
    store<u8>(valid + i, scale !== 0);
  }
}
