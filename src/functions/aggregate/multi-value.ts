import { elementType, type SqlType } from '../../base/types.ts';
import { arithmetic, callOf, ifNull, literal } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import type { AggregateFunction, AggregateSite, FunctionFamily } from '../definition.ts';
import { asDouble, distinctCountOf, extremeOf, quotient, sumOf } from './basic.ts';
import { distinctElementCount } from './reducers.ts';

type Lower = (values: Expr, site: AggregateSite) => Expr;

const count: Lower = (values, site) => sumOf(callOf('arrayLength', 'INT', [values]), 'LONG', site);
const sum: Lower = (values, site) => sumOf(callOf('arraySum', 'DOUBLE', [values]), 'DOUBLE', site);
const min: Lower = (values, site) => extremeOf('min', callOf('arrayMin', 'DOUBLE', [values]), site);
const max: Lower = (values, site) => extremeOf('max', callOf('arrayMax', 'DOUBLE', [values]), site);

function ofNumbers(name: string, what: string, whenEmpty: number, lower: Lower): AggregateFunction {
  return {
    names: [name],
    signatures: ['values DOUBLE_ARRAY -> DOUBLE'],
    summary: `The ${what} of the elements of all rows.`,
    lower: ([values], site) => asDouble(lower(values, site), whenEmpty, site),
  };
}

export const MULTI_VALUE_AGGREGATES: FunctionFamily = {
  title: 'Multi-value aggregates',
  aggregates: [
    {
      names: ['countMV'],
      signatures: ['values ARRAY -> LONG'],
      summary: 'The number of elements in all rows.',
      distinctForm: 'distinctCountMV',
      lower: ([values], site) => ifNull(count(values, site), literal('LONG', 0n)),
    },
    ofNumbers('sumMV', 'sum', 0, sum),
    ofNumbers('minMV', 'smallest', Infinity, min),
    ofNumbers('maxMV', 'largest', -Infinity, max),
    ofNumbers('avgMV', 'mean', -Infinity, (values, site) => quotient(sum(values, site), count(values, site))),
    ofNumbers('minMaxRangeMV', 'range', -Infinity, (values, site) =>
      arithmetic('-', max(values, site), min(values, site)),
    ),
    {
      names: ['distinctCountMV', 'distinctCountBitmapMV'],
      signatures: ['values ARRAY -> LONG or INT'],
      summary: 'The exact number of different elements in all rows.',
      lower: ([values], site) => distinctCountOf(values, site),
      reducer: ({ parameters: [type] }) => distinctElementCount(elementType(type as SqlType)),
    },
  ],
};
