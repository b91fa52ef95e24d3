import { comparatorFor } from '../../base/compare.ts';
import { formatDouble } from '../../base/number-text.ts';
import type { Scalar } from '../../base/types.ts';
import type { Moments, Percentile } from '../../expr/aggregation.ts';
import { callOf } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import { badArgument, constantOf } from '../definition.ts';
import type { AggregateFunction, AggregateSite, FunctionFamily, WrittenCall } from '../definition.ts';
import { asDouble } from './basic.ts';
import { orElse, takingArrays } from './forms.ts';
import { gathering } from './reducers.ts';

function momentsOf(kind: Moments['kind'], args: readonly Expr[], isSample: boolean, site: AggregateSite): Expr {
  return site.aggregate({ kind, type: 'DOUBLE', args, isSample });
}

function spread(names: string, what: Moments['kind'] | 'standard deviation', isSample: boolean): AggregateFunction {
  const isRoot = what === 'standard deviation';
  return {
    names: names.split(' '),
    signatures: [what === 'covariance' ? 'x DOUBLE, y DOUBLE -> DOUBLE' : 'x DOUBLE -> DOUBLE'],
    summary: `The ${what} of a ${isSample ? 'sample' : 'population'}.`,
    lower: (args, site) => {
      const squared = momentsOf(isRoot ? 'variance' : what, args, isSample, site);
      const result = isRoot ? callOf('sqrt', 'DOUBLE', [squared]) : squared;
      // A sample of one has none either, so any group may need Pinot's stand-in.
      return site.isMultistage || site.seesNulls ? result : orElse(result, -Infinity);
    },
  };
}

export function percentOf(rank: Expr): number {
  const percent = constantOf<number>(rank)!;
  if (percent >= 0 && percent <= 100) return percent;
  throw badArgument(`A percentile must be from 0 to 100, not ${percent}.`);
}

/** `x` has a fixed width. */
export function percentileOf(x: Expr, percent: number, rule: Percentile['rule'], site: AggregateSite): Expr {
  return site.aggregate({ kind: 'percentile', type: x.type, args: [x], percent, rule });
}

export function percentileLabel({ name, texts, args }: WrittenCall): string {
  return `${name}(${texts[0]}, ${formatDouble(constantOf<number>(args[1])!)})`;
}

export const PERCENTILE: AggregateFunction = takingArrays({
  names: ['percentile'],
  signatures: ['x NUMBER, percent const DOUBLE -> NUMBER'],
  summary:
    'The value with `percent` of the others before it. It is exact, and never interpolated. ' +
    '`percentile90(x)` is `percentile(x, 90)`.',
  lower: ([x, rank], site) => {
    const percent = percentOf(rank);
    const value =
      x.type === 'BIG_DECIMAL'
        ? site.reduce('percentile', x.type, [x], [percent])
        : percentileOf(x, percent, 'past', site);
    return site.isMultistage ? value : asDouble(value, -Infinity, site);
  },
  label: percentileLabel,
  reducer: ({ type, parameters: [percent] }) =>
    gathering(
      ([value]) => value as Scalar,
      (values) => {
        const place = Math.min(Math.floor((values.length * (percent as number)) / 100), values.length - 1);
        return values.sort(comparatorFor(type))[place] ?? null;
      },
    ),
});

export const STATISTICS: FunctionFamily = {
  title: 'Statistics',
  aggregates: [
    spread('var_pop', 'variance', false),
    spread('var_samp variance', 'variance', true),
    spread('stddev_pop', 'standard deviation', false),
    spread('stddev_samp stddev', 'standard deviation', true),
    spread('covar_pop', 'covariance', false),
    spread('covar_samp', 'covariance', true),
    {
      names: ['corr'],
      signatures: ['x DOUBLE, y DOUBLE -> DOUBLE'],
      summary: "Pearson's correlation, or null if either never varies. Pinot lacks it.",
      lower: (args, site) => momentsOf('correlation', args, false, site),
    },
    PERCENTILE,
    {
      names: ['median'],
      signatures: ['x DOUBLE -> DOUBLE'],
      summary: 'The middle value, or the mean of the middle two. Pinot lacks it.',
      lower: ([x], site) => percentileOf(x, 50, 'interpolated', site),
    },
    {
      names: ['quantile_cont'],
      signatures: ['x DOUBLE, fraction const DOUBLE -> DOUBLE'],
      summary: 'The point that far from the first value to the last, interpolated between two. Pinot lacks it.',
      lower: ([x, rank], site) => {
        const fraction = constantOf<number>(rank)!;
        if (!(fraction >= 0 && fraction <= 1)) throw badArgument(`A quantile must be from 0 to 1, not ${fraction}.`);
        return percentileOf(x, fraction * 100, 'interpolated', site);
      },
    },
  ],
};
