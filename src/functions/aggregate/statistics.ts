import { comparatorFor } from '../../base/compare.ts';
import { formatDouble } from '../../base/number-text.ts';
import type { Scalar, SqlType } from '../../base/types.ts';
import { arithmetic, callOf, caseOf, literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import { compare } from '../../expr/comparison.ts';
import type { Expr } from '../../expr/expression.ts';
import {
  badArgument,
  constantOf,
  type AggregateFunction,
  type AggregateSite,
  type FunctionFamily,
} from '../definition.ts';
import type { Reducer } from '../runtime.ts';
import { asDouble, countOf } from './basic.ts';
import { listCodec } from './states.ts';

/** The state is a count, a mean and the sum of squared distances from it, which stays accurate far from 0. */
function populationVariance(): Reducer<number[]> {
  const merge = (state: number[], count: number, mean: number, squares: number): number[] => {
    if (count === 0) return state;
    const [distance, share] = [mean - state[1], count / (state[0] + count)];
    state[2] += squares + distance * share * state[0] * distance;
    state[1] += distance * share;
    state[0] += count;
    return state;
  };
  return {
    ...listCodec<number>('DOUBLE'),
    start: () => [0, 0, 0],
    add: (state, [value]) => merge(state, 1, value as number, 0),
    merge: (state, [count, mean, squares]) => merge(state, count, mean, squares),
    finish: ([count, , squares]) => (count === 0 ? null : squares / count),
  };
}

function varianceOf(x: Expr, isSample: boolean, site: AggregateSite): Expr {
  const variance = site.reduce('var_pop', 'DOUBLE', [x]);
  if (!isSample) return variance;
  const [count, one] = [castTo(countOf(x, site), 'DOUBLE'), literal('DOUBLE', 1)];
  const corrected = arithmetic('/', arithmetic('*', variance, count), arithmetic('-', count, one));
  return caseOf([compare('>', count, one), corrected, literal('DOUBLE', null)]);
}

function spread(names: string, what: 'variance' | 'standard deviation', isSample: boolean): AggregateFunction {
  return {
    names: names.split(' '),
    signatures: ['x DOUBLE -> DOUBLE'],
    summary: `The ${what} of a ${isSample ? 'sample' : 'population'}.`,
    lower: ([x], site) => {
      const variance = varianceOf(x, isSample, site);
      return site.orWhenEmpty(what === 'variance' ? variance : callOf('sqrt', 'DOUBLE', [variance]), -Infinity);
    },
  };
}

function valueAtRank(type: SqlType, percent: number): Reducer<Scalar[]> {
  const sort = (values: Scalar[]): ArrayLike<Scalar> => {
    if (type === 'BIG_DECIMAL') return values.sort(comparatorFor(type));
    return type === 'LONG'
      ? BigInt64Array.from(values as bigint[]).sort()
      : Float64Array.from(values as number[]).sort();
  };
  return {
    ...listCodec(type),
    start: () => [],
    add(values, [value]) {
      values.push(value as Scalar);
      return values;
    },
    merge: (values, others) => values.concat(others),
    finish: (values) => sort(values)[Math.min(Math.floor((values.length * percent) / 100), values.length - 1)] ?? null,
  };
}

export const STATISTICS: FunctionFamily = {
  title: 'Statistics',
  aggregates: [
    { ...spread('var_pop', 'variance', false), reducer: populationVariance },
    spread('var_samp variance', 'variance', true),
    spread('stddev_pop', 'standard deviation', false),
    spread('stddev_samp stddev', 'standard deviation', true),
    {
      names: ['percentile'],
      signatures: ['x NUMBER, percent const DOUBLE -> NUMBER'],
      summary: 'The value with `percent` of the others before it. It is exact, and never interpolated.',
      lower: ([x, rank], site) => {
        const percent = constantOf<number>(rank)!;
        if (!(percent >= 0 && percent <= 100)) throw badArgument(`A percentile must be from 0 to 100, not ${percent}.`);
        const value = site.reduce('percentile', x.type, [x], [percent]);
        return site.isMultistage ? value : asDouble(value, -Infinity, site);
      },
      label: ({ name, texts, args }) => `${name}(${texts[0]}, ${formatDouble(constantOf<number>(args[1])!)})`,
      reducer: ({ type, parameters: [percent] }) => valueAtRank(type, percent as number),
    },
  ],
};
