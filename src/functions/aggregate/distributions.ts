// The shape of a column's values.
import { comparatorFor } from '../../base/compare.ts';
import { isNumeric, type Scalar, type SqlType } from '../../base/types.ts';
import { numericOperand } from '../../expr/coerce.ts';
import { badArgument, constantOf, type AggregateFunction, type FunctionFamily } from '../definition.ts';
import { identityFor } from '../identity.ts';
import type { Reducer } from '../runtime.ts';
import { asDouble } from './basic.ts';
import { firstArgumentOnly, takingArrays } from './forms.ts';
import { listCodec, plainCodec } from './states.ts';

const MOST_BINS = 100_000;
/** Pinot takes values whose variance is below this to be equal. */
const LEAST_VARIANCE = 1e-19;

/** A count, a mean, and the sums of the second, third and fourth powers of the distances from it. */
type Moments = [n: number, mean: number, m2: number, m3: number, m4: number];

/** By the formulas of Pébay (2008). */
function mergeMoments(a: Moments, b: Moments): Moments {
  if (a[0] === 0 || b[0] === 0) return a[0] === 0 ? b : a;
  const [n, d] = [a[0] + b[0], b[1] - a[1]];
  const [p, q] = [a[0] / n, b[0] / n];
  const between = d * d * n * p * q;
  return [
    n,
    a[1] + d * q,
    a[2] + b[2] + between,
    a[3] + b[3] + between * d * (p - q) + 3 * d * (p * b[2] - q * a[2]),
    a[4] +
      b[4] +
      d * d * (between * (1 - 3 * p * q) + 6 * (p * p * b[2] + q * q * a[2])) +
      4 * d * (p * b[3] - q * a[3]),
  ];
}

function shape(
  name: string,
  what: string,
  fewest: number,
  of: (moments: Moments, variance: number) => number,
): AggregateFunction {
  return {
    names: [name],
    signatures: ['x DOUBLE -> DOUBLE'],
    summary: `The ${what} of a sample, or NaN for fewer than ${fewest} values.`,
    lower: (args, site) => site.reduce(name, 'DOUBLE', args),
    reducer: (): Reducer<Moments> => ({
      ...plainCodec(),
      start: () => [0, 0, 0, 0, 0],
      add: (moments, [x]) => mergeMoments(moments, [1, x as number, 0, 0, 0]),
      merge: mergeMoments,
      finish: (moments) => {
        if (moments[0] < fewest) return NaN;
        const variance = moments[2] / (moments[0] - 1);
        return variance < LEAST_VARIANCE ? 0 : of(moments, variance);
      },
    }),
  };
}

/** The commonest values are kept up as the counts grow, so that a running window never searches for them. */
interface Tally {
  readonly counts: Map<Scalar, [value: Scalar, count: number]>;
  most: number;
  modes: { least: Scalar; greatest: Scalar; sum: number; count: number } | undefined;
}

function commonest(type: SqlType, tieBreak: string): Reducer<Tally> {
  const [identity, compare] = [identityFor(type), comparatorFor(type)];
  const codec = plainCodec<[Scalar, number][]>();
  const start = (): Tally => ({ counts: new Map(), most: 0, modes: undefined });
  const count = (tally: Tally, [value, times]: readonly [Scalar, number]): Tally => {
    const key = identity(value);
    let entry = tally.counts.get(key);
    if (!entry) tally.counts.set(key, (entry = [value, 0]));
    entry[1] += times;
    if (entry[1] < tally.most) return tally;
    if (entry[1] > tally.most)
      [tally.most, tally.modes] = [entry[1], { least: value, greatest: value, sum: 0, count: 0 }];
    const modes = tally.modes!;
    if (compare(value, modes.least) < 0) modes.least = value;
    if (compare(value, modes.greatest) > 0) modes.greatest = value;
    if (tieBreak === 'AVG') modes.sum += Number(value);
    modes.count++;
    return tally;
  };
  return {
    start,
    add: (tally, [value]) => count(tally, [value as Scalar, 1]),
    merge: (tally, other) => [...other.counts.values()].reduce(count, tally),
    finish: ({ modes }) => {
      if (!modes) return null;
      return tieBreak === 'AVG' ? modes.sum / modes.count : tieBreak === 'MAX' ? modes.greatest : modes.least;
    },
    serialize: ({ counts }) => codec.serialize([...counts.values()]),
    deserialize: (bytes) => codec.deserialize(bytes).reduce(count, start()),
  };
}

const MODE: AggregateFunction = {
  names: ['mode'],
  signatures: ['x SCALAR, [tieBreak const STRING] -> the type of x'],
  summary:
    "The commonest value. Of several it is the 'MIN', or the 'MAX' or 'AVG' if asked. " +
    'In the single-stage dialect, that of numbers is a DOUBLE.',
  lower: ([x, choice], site) => {
    const tieBreak = constantOf<string>(choice)?.toUpperCase() ?? 'MIN';
    if (!['MIN', 'MAX', 'AVG'].includes(tieBreak)) {
      throw badArgument(`MODE breaks a tie by 'MIN', 'MAX' or 'AVG', not '${tieBreak}'.`);
    }
    const isTimeOrTruth = x.type === 'TIMESTAMP' || x.type === 'BOOLEAN';
    const isCounted = tieBreak === 'AVG' || x.type === 'UNKNOWN' || (isTimeOrTruth && !site.isMultistage);
    const value = isCounted ? numericOperand(x) : x;
    const mode = site.reduce('mode', tieBreak === 'AVG' ? 'DOUBLE' : value.type, [value], [value.type, tieBreak]);
    return site.isMultistage || !isNumeric(value.type) ? mode : asDouble(mode, -Infinity, site);
  },
  label: firstArgumentOnly,
  reducer: ({ parameters: [type, tieBreak] }) => commonest(type as SqlType, tieBreak as string),
};

/** `count` bins: of one width between two edges, or else between each edge and the next. */
function binning(edges: readonly number[], count: number): Reducer<number[]> {
  const [lower, upper] = [edges[0], edges.at(-1)!];
  const width = (upper - lower) / count;
  const binOf = (x: number): number => {
    if (edges.length <= count) return Math.min(Math.floor((x - lower) / width), count - 1);
    let bin = 0;
    for (let last = count - 1; bin < last;) {
      const middle = (bin + last + 1) >> 1;
      if (edges[middle] > x) last = middle - 1;
      else bin = middle;
    }
    return bin;
  };
  return {
    ...listCodec<number>('DOUBLE'),
    start: () => new Array<number>(count).fill(0),
    add(bins, [x]) {
      if ((x as number) >= lower && (x as number) <= upper) bins[binOf(x as number)]++;
      return bins;
    },
    merge: (bins, others) => bins.map((rows, bin) => rows + others[bin]),
    finish: (bins) => [...bins],
  };
}

const HISTOGRAM: AggregateFunction = takingArrays({
  names: ['histogram'],
  signatures: [
    'x DOUBLE, lower const DOUBLE, upper const DOUBLE, bins const INT -> DOUBLE_ARRAY',
    'x DOUBLE, edges const DOUBLE_ARRAY -> DOUBLE_ARRAY',
  ],
  summary: 'How many values lie in each bin. A bin holds its lower edge, and the last its upper edge too.',
  lower: ([x, ...settings], site) => {
    const [first, upper, bins] = settings.map((arg) => constantOf<number | number[]>(arg)!);
    const edges = Array.isArray(first) ? first : [first, upper as number];
    const count = Array.isArray(first) ? edges.length - 1 : (bins as number);
    if (count < 1 || count > MOST_BINS) throw badArgument(`A histogram has from 1 to ${MOST_BINS} bins, not ${count}.`);
    if (!edges.slice(1).every((edge, at) => edge > edges[at])) throw badArgument("A histogram's edges must ascend.");
    if (edges.length <= count && !edges.every(Number.isFinite)) throw badArgument('Equal bins need finite edges.');
    return site.reduce('histogram', 'DOUBLE_ARRAY', [x], [edges, count]);
  },
  label: firstArgumentOnly,
  reducer: ({ parameters: [edges, count] }) => binning(edges as number[], count as number),
});

export const DISTRIBUTIONS: FunctionFamily = {
  title: 'Distributions',
  aggregates: [
    MODE,
    HISTOGRAM,
    shape('skewness', 'skewness', 3, ([n, , , m3], variance) => (n * m3) / ((n - 1) * (n - 2) * variance ** 1.5)),
    shape(
      'kurtosis',
      'excess kurtosis',
      4,
      ([n, , m2, , m4], variance) =>
        (n * (n + 1) * m4 - 3 * m2 * m2 * (n - 1)) / ((n - 1) * (n - 2) * (n - 3) * variance * variance),
    ),
  ],
};
