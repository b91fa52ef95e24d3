// The aggregates that keep an exact type in both dialects.
import type { SqlType } from '../../base/types.ts';
import { ifNull, literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import { arithmeticFor } from '../arithmetic.ts';
import type { AggregateFunction, FunctionFamily } from '../definition.ts';
import type { Reducer } from '../runtime.ts';
import { extremeOf, longExtremeOf, SUM, sumOf } from './basic.ts';
import { takingArrays } from './forms.ts';
import { listCodec } from './states.ts';

function extremes(kind: 'min' | 'max', adjective: string): AggregateFunction[] {
  return [
    takingArrays({
      names: [`${kind}Long`],
      signatures: ['x LONG -> LONG'],
      summary: `The ${adjective} value, with every digit.`,
      lower: ([x], site) => longExtremeOf(kind, x, site),
    }),
    {
      names: [`${kind}String`],
      signatures: ['x STRING -> STRING'],
      summary: `The ${adjective} text.`,
      lower: ([x], site) => extremeOf(kind, x, site),
    },
  ];
}

function sumsByPosition(type: SqlType): Reducer<(number | bigint)[]> {
  const plus = arithmeticFor(type as 'LONG' | 'DOUBLE', '+') as <T>(a: T, b: T) => T;
  const merge = (sums: (number | bigint)[], values: readonly (number | bigint)[]): (number | bigint)[] => {
    values.forEach((value, at) => (sums[at] = at < sums.length ? plus(sums[at], value) : value));
    return sums;
  };
  return {
    ...listCodec(type),
    start: () => [],
    add: (sums, [values]) => merge(sums, values as number[]),
    merge,
    finish: (sums) => (sums.length > 0 ? [...sums] : null),
  };
}

function arraySum(name: string, type: 'LONG' | 'DOUBLE'): AggregateFunction {
  return {
    names: [name],
    signatures: [`values ${type}_ARRAY -> ${type}_ARRAY`],
    summary: 'Adds arrays up position by position. The result is as long as the longest.',
    lower: (args, site) => site.reduce(name, `${type}_ARRAY`, args),
    reducer: () => sumsByPosition(type),
  };
}

export const TYPED_AGGREGATES: FunctionFamily = {
  title: 'Aggregates of one type',
  aggregates: [
    takingArrays({
      names: ['sumLong', 'sumInt'],
      signatures: ['x LONG -> LONG'],
      summary: 'The exact sum of integers.',
      lower: ([x], site) => site.orWhenEmpty(sumOf(x, 'LONG', site), 0n),
    }),
    {
      names: ['sum0'],
      signatures: ['x NUMBER -> NUMBER'],
      summary: 'The sum, which is 0 over no rows.',
      lower: (args, site) => {
        const sum = SUM.lower(args, site);
        return ifNull(sum, castTo(literal('INT', 0), sum.type));
      },
    },
    ...extremes('min', 'smallest'),
    ...extremes('max', 'largest'),
    arraySum('sumArrayLong', 'LONG'),
    arraySum('sumArrayDouble', 'DOUBLE'),
  ],
};
