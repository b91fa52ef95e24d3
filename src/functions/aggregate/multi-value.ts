import { castTo } from '../../expr/coerce.ts';
import type { AggregateFunction, FunctionFamily } from '../definition.ts';
import { AVG, DISTINCT_AVG, DISTINCT_COUNT, DISTINCT_SUM, MAX, MIN, RANGE, SUM } from './basic.ts';
import { ofElements, orElse } from './forms.ts';

/** With `whenEmpty` it is never null, whatever the dialect. */
function ofDoubles(plain: AggregateFunction, what: string, whenEmpty?: number): AggregateFunction {
  return {
    names: [`${plain.names[0]}MV`],
    signatures: ['values ARRAY -> DOUBLE'],
    summary: `The ${what} elements of all rows.`,
    lower: ([values], site) => {
      const result = ofElements(values, site, (x, each) => plain.lower([castTo(x, 'DOUBLE')], each));
      return whenEmpty === undefined ? result : orElse(result, whenEmpty);
    },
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
      lower: ([values], site) =>
        ofElements(values, site, (x, each) => each.aggregate({ kind: 'count', type: 'LONG', args: [x] })),
    },
    { ...ofDoubles(SUM, 'sum of the'), distinctForm: 'distinctSumMV' },
    ofDoubles(MIN, 'smallest of the'),
    ofDoubles(MAX, 'largest of the'),
    { ...ofDoubles(AVG, 'mean of the'), distinctForm: 'distinctAvgMV' },
    ofDoubles(RANGE, 'range of the'),
    {
      names: ['distinctCountMV', 'distinctCountBitmapMV'],
      signatures: ['values ARRAY -> LONG or INT'],
      summary: 'The exact number of different elements in all rows.',
      lower: DISTINCT_COUNT.lower,
    },
    ofDoubles(DISTINCT_SUM, 'sum of the different', 0),
    ofDoubles(DISTINCT_AVG, 'mean of the different', NaN),
  ],
};
