import { MAX_DECIMAL_EXPONENT } from '../../base/decimal.ts';
import type { SqlType } from '../../base/types.ts';
import { arithmetic } from '../../expr/build.ts';
import { castTo, isInteger } from '../../expr/coerce.ts';
import type { Expr } from '../../expr/expression.ts';
import { badArgument, constantOf } from '../definition.ts';
import type { AggregateFunction, AggregateSite, Dialect, FunctionFamily, WrittenCall } from '../definition.ts';
import { firstArgumentOnly, takingArrays } from './forms.ts';
import { decimalSum, distinctSum, extremeValue } from './reducers.ts';

function countOf(x: Expr | undefined, site: AggregateSite): Expr {
  const countsRows = !x || (x.kind === 'literal' && x.value !== null);
  return site.aggregate({ kind: 'count', type: 'LONG', args: countsRows ? [] : [x] });
}

/** In LONG, DOUBLE or BIG_DECIMAL. */
export function sumOf(x: Expr, type: SqlType, site: AggregateSite): Expr {
  const args = [castTo(x, type)] as const;
  return type === 'LONG' || type === 'DOUBLE'
    ? site.aggregate({ kind: 'sum', type, args })
    : site.reduce('sumPrecision', type, args);
}

export function extremeOf(kind: 'min' | 'max', x: Expr, site: AggregateSite): Expr {
  if (x.type === 'UNKNOWN') return extremeOf(kind, castTo(x, 'INT'), site);
  return x.type === 'BIG_DECIMAL' ? site.reduce(kind, x.type, [x]) : site.aggregate({ kind, type: x.type, args: [x] });
}

/** A result in the single-stage engine's DOUBLE, with what that gives over no rows. */
export function asDouble(result: Expr, whenEmpty: number, site: AggregateSite): Expr {
  return site.orWhenEmpty(castTo(result, 'DOUBLE'), whenEmpty);
}

/** The sum is null wherever the count is 0, so nothing is divided by it. */
function quotient(sum: Expr, count: Expr): Expr {
  const type = sum.type === 'BIG_DECIMAL' ? sum.type : 'DOUBLE';
  return arithmetic('/', castTo(sum, type), castTo(count, type));
}

/** The type in which numbers add up exactly, if there is one. */
function exactSumType({ type }: Expr): SqlType {
  return isInteger(type) ? 'LONG' : type === 'BIG_DECIMAL' ? type : 'DOUBLE';
}

function isText({ type }: Expr): boolean {
  return type === 'STRING' || type === 'JSON' || type === 'BYTES';
}

/** `autoRewriteAggregationType` puts the argument's type in the name: `sumint(x)`, `minstring(x)`. */
function typedLabel(types: readonly SqlType[]): AggregateFunction['label'] {
  return ({ name, texts, args: [{ type }] }, { keepsAggregateTypes }) =>
    keepsAggregateTypes && types.includes(type) ? `${name}${type.toLowerCase()}(${texts[0]})` : undefined;
}

/** The extreme of some integers as a LONG. */
export function longExtremeOf(kind: 'min' | 'max', x: Expr, site: AggregateSite): Expr {
  return site.orWhenEmpty(castTo(extremeOf(kind, x, site), 'LONG'), kind === 'min' ? 2n ** 63n - 1n : -(2n ** 63n));
}

function extreme(kind: 'min' | 'max', adjective: string, whenEmpty: number): AggregateFunction {
  return takingArrays({
    names: [kind],
    signatures: ['x SCALAR -> the type of x'],
    summary: `The ${adjective} value. In the single-stage dialect, that of numbers or times is a DOUBLE.`,
    distinctForm: kind,
    lower: ([x], site) => {
      if (site.isMultistage || isText(x)) return extremeOf(kind, x, site);
      if (site.keepsAggregateTypes && x.type === 'LONG') return longExtremeOf(kind, x, site);
      return asDouble(extremeOf(kind, x, site), whenEmpty, site);
    },
    label: typedLabel(['LONG', 'STRING']),
    reducer: ({ type }) => extremeValue(type, kind === 'max' ? 1 : -1),
  });
}

function truth(name: string, kind: 'min' | 'max', summary: string): AggregateFunction {
  return {
    names: [name],
    signatures: ['x BOOLEAN -> BOOLEAN'],
    summary,
    distinctForm: name,
    lower: ([x], site) => site.orWhenEmpty(extremeOf(kind, x, site), kind === 'min'),
  };
}

function countLabel({ name }: WrittenCall, { seesNulls }: Dialect): string | undefined {
  return seesNulls ? undefined : `${name}(*)`;
}

/** As a LONG. */
export function distinctCountOf(x: Expr, site: AggregateSite): Expr {
  return site.aggregate({ kind: 'distinctCount', type: 'LONG', args: [x.type === 'UNKNOWN' ? castTo(x, 'INT') : x] });
}

function distinctSumOf(x: Expr, type: SqlType, site: AggregateSite): Expr {
  return site.reduce('distinctSum', type, [castTo(x, type)]);
}

export const SUM: AggregateFunction = takingArrays({
  names: ['sum'],
  signatures: ['x NUMBER -> NUMBER'],
  summary: 'The sum: an exact LONG for integers, else the type of `x`. In the single-stage dialect it is a DOUBLE.',
  distinctForm: 'distinctSum',
  lower: ([x], site) => {
    if (site.keepsAggregateTypes && isInteger(x.type)) return site.orWhenEmpty(sumOf(x, 'LONG', site), 0n);
    if (site.isMultistage) return castTo(sumOf(x, exactSumType(x), site), x.type);
    return asDouble(sumOf(x, 'DOUBLE', site), 0, site);
  },
  label: typedLabel(['INT', 'LONG']),
});

export const AVG: AggregateFunction = takingArrays({
  names: ['avg'],
  signatures: ['x NUMBER -> DOUBLE or BIG_DECIMAL'],
  summary: 'The mean. In the multi-stage dialect, that of a BIG_DECIMAL is one too.',
  distinctForm: 'distinctAvg',
  lower: ([x], site) => {
    // A sum of LONGs may overflow where their mean does not.
    const type = site.isMultistage && x.type !== 'LONG' ? exactSumType(x) : 'DOUBLE';
    return site.orWhenEmpty(quotient(sumOf(x, type, site), countOf(x, site)), -Infinity);
  },
});

export const RANGE: AggregateFunction = takingArrays({
  names: ['minMaxRange'],
  signatures: ['x NUMBER -> DOUBLE'],
  summary: 'The largest value less the smallest.',
  lower: ([x], site) => {
    const [max, min] = (['max', 'min'] as const).map((kind) => castTo(extremeOf(kind, x, site), 'DOUBLE'));
    return site.orWhenEmpty(arithmetic('-', max, min), -Infinity);
  },
});

export const DISTINCT_COUNT: AggregateFunction = takingArrays({
  names: ['distinctCount'],
  signatures: ['x SCALAR -> LONG or INT'],
  summary: 'The exact number of different values: `COUNT(DISTINCT x)`. In the single-stage dialect it is an INT.',
  lower: ([x], site) => castTo(distinctCountOf(x, site), site.isMultistage ? 'LONG' : 'INT'),
});

export const DISTINCT_SUM: AggregateFunction = takingArrays({
  names: ['distinctSum'],
  signatures: ['x NUMBER -> NUMBER'],
  summary: 'The sum of the different values: `SUM(DISTINCT x)`.',
  lower: ([x], site) => {
    if (!site.isMultistage) return asDouble(distinctSumOf(x, 'DOUBLE', site), 0, site);
    return castTo(distinctSumOf(x, exactSumType(x), site), isInteger(x.type) ? 'LONG' : x.type);
  },
  reducer: ({ type }) => distinctSum(type),
});

export const DISTINCT_AVG: AggregateFunction = takingArrays({
  names: ['distinctAvg'],
  signatures: ['x NUMBER -> DOUBLE'],
  summary: 'The mean of the different values: `AVG(DISTINCT x)`.',
  lower: ([x], site) => {
    const sum = distinctSumOf(x, x.type === 'LONG' ? 'BIG_DECIMAL' : exactSumType(x), site);
    return asDouble(quotient(sum, distinctCountOf(x, site)), NaN, site);
  },
});

export const MIN: AggregateFunction = extreme('min', 'smallest', Infinity);
export const MAX: AggregateFunction = extreme('max', 'largest', -Infinity);

export const BASIC_AGGREGATES: FunctionFamily = {
  title: 'Aggregates',
  aggregates: [
    {
      names: ['count'],
      signatures: ['[x ANY] -> LONG'],
      summary: 'The number of values that are not null. `COUNT(*)` counts rows.',
      distinctForm: 'distinctCount',
      lower: ([x], site) => countOf(x, site),
      label: countLabel,
    },
    SUM,
    AVG,
    MIN,
    MAX,
    RANGE,
    {
      names: ['sumPrecision'],
      signatures: ['x BIG_DECIMAL, [precision const INT], [scale const INT] -> BIG_DECIMAL or STRING'],
      summary:
        'The sum with every digit, or rounded half to even to `precision` digits and then to `scale` decimals. ' +
        'In the single-stage dialect it is given as text.',
      lower: ([x, ...digits], site) => {
        const [precision = 0, scale = null] = digits.map((arg) => constantOf<number>(arg));
        if (precision < 0 || Math.abs(scale ?? 0) > MAX_DECIMAL_EXPONENT) {
          throw badArgument(`The precision cannot be negative, nor the scale beyond ${MAX_DECIMAL_EXPONENT}.`);
        }
        const sum = site.reduce('sumPrecision', site.isMultistage ? x.type : 'STRING', [x], [precision, scale]);
        return site.isMultistage ? sum : site.orWhenEmpty(sum, '0');
      },
      label: firstArgumentOnly,
      reducer: ({ type, parameters: [precision = 0, scale = null] }) =>
        decimalSum(type, precision as number, scale as number | null),
    },
    DISTINCT_COUNT,
    DISTINCT_SUM,
    DISTINCT_AVG,
    truth('bool_and', 'min', 'Whether every value is true.'),
    truth('bool_or', 'max', 'Whether any value is true.'),
  ],
};
