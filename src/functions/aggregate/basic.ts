import { isArrayType, type SqlType } from '../../base/types.ts';
import { arithmetic } from '../../expr/build.ts';
import { castTo, isInteger } from '../../expr/coerce.ts';
import type { Expr } from '../../expr/expression.ts';
import type { AggregateFunction, AggregateSite, Dialect, FunctionFamily, WrittenCall } from '../definition.ts';
import { decimalSum, distinctSum, extremeValue } from './reducers.ts';

const KERNEL_EXTREMES: readonly SqlType[] = ['INT', 'LONG', 'FLOAT', 'DOUBLE', 'TIMESTAMP', 'BOOLEAN'];

export function countOf(x: Expr | undefined, site: AggregateSite): Expr {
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
  return KERNEL_EXTREMES.includes(x.type)
    ? site.aggregate({ kind, type: x.type, args: [x] })
    : site.reduce(kind, x.type, [x]);
}

/** A result in the single-stage engine's DOUBLE, with what that gives over no rows. */
export function asDouble(result: Expr, whenEmpty: number, site: AggregateSite): Expr {
  return site.orWhenEmpty(castTo(result, 'DOUBLE'), whenEmpty);
}

/** The sum is null wherever the count is 0, so nothing is divided by it. */
export function quotient(sum: Expr, count: Expr): Expr {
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

function extreme(kind: 'min' | 'max', adjective: string, whenEmpty: number): AggregateFunction {
  return {
    names: [kind, `${kind}String`, `${kind}Long`],
    signatures: ['x SCALAR -> the type of x'],
    summary: `The ${adjective} value. In the single-stage dialect, that of numbers or times is a DOUBLE.`,
    distinctForm: kind,
    lower: ([x], site) => {
      const result = extremeOf(kind, x, site);
      const keepsType = site.isMultistage || isText(x) || (site.keepsAggregateTypes && x.type === 'LONG');
      return keepsType ? result : asDouble(result, whenEmpty, site);
    },
    label: typedLabel(['LONG', 'STRING']),
    reducer: ({ type }) => extremeValue(type, kind === 'max' ? 1 : -1),
  };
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

export function distinctCountOf(x: Expr, site: AggregateSite): Expr {
  const count = isArrayType(x.type)
    ? site.reduce('distinctCountMV', 'LONG', [x], [x.type])
    : site.aggregate({ kind: 'distinctCount', type: 'LONG', args: [x.type === 'UNKNOWN' ? castTo(x, 'INT') : x] });
  return castTo(count, site.isMultistage ? 'LONG' : 'INT');
}

function distinctSumOf(x: Expr, type: SqlType, site: AggregateSite): Expr {
  return site.reduce('distinctSum', type, [castTo(x, type)]);
}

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
    {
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
    },
    {
      names: ['avg'],
      signatures: ['x NUMBER -> DOUBLE or BIG_DECIMAL'],
      summary: 'The mean. In the multi-stage dialect, that of a BIG_DECIMAL is one too.',
      distinctForm: 'distinctAvg',
      lower: ([x], site) => {
        // A sum of LONGs may overflow where their mean does not.
        const type = site.isMultistage && x.type !== 'LONG' ? exactSumType(x) : 'DOUBLE';
        return site.orWhenEmpty(quotient(sumOf(x, type, site), countOf(x, site)), -Infinity);
      },
    },
    extreme('min', 'smallest', Infinity),
    extreme('max', 'largest', -Infinity),
    {
      names: ['minMaxRange'],
      signatures: ['x NUMBER -> DOUBLE'],
      summary: 'The largest value less the smallest.',
      lower: ([x], site) => {
        const [max, min] = (['max', 'min'] as const).map((kind) => castTo(extremeOf(kind, x, site), 'DOUBLE'));
        return site.orWhenEmpty(arithmetic('-', max, min), -Infinity);
      },
    },
    {
      names: ['sumPrecision'],
      signatures: ['x BIG_DECIMAL -> BIG_DECIMAL or STRING'],
      summary: 'The sum with every digit. In the single-stage dialect it is given as text.',
      lower: ([x], site) => {
        const sum = sumOf(x, 'BIG_DECIMAL', site);
        return site.isMultistage ? sum : site.orWhenEmpty(castTo(sum, 'STRING'), '0');
      },
      reducer: decimalSum,
    },
    {
      names: ['distinctCount', 'distinctCountBitmap'],
      signatures: ['x ANY -> LONG or INT'],
      summary: 'The exact number of different values: `COUNT(DISTINCT x)`. In the single-stage dialect it is an INT.',
      lower: ([x], site) => distinctCountOf(x, site),
    },
    {
      names: ['distinctSum'],
      signatures: ['x NUMBER -> NUMBER'],
      summary: 'The sum of the different values: `SUM(DISTINCT x)`.',
      lower: ([x], site) => {
        if (!site.isMultistage) return asDouble(distinctSumOf(x, 'DOUBLE', site), 0, site);
        return castTo(distinctSumOf(x, exactSumType(x), site), isInteger(x.type) ? 'LONG' : x.type);
      },
      reducer: ({ type }) => distinctSum(type),
    },
    {
      names: ['distinctAvg'],
      signatures: ['x NUMBER -> DOUBLE'],
      summary: 'The mean of the different values: `AVG(DISTINCT x)`.',
      lower: ([x], site) => {
        const sum = distinctSumOf(x, x.type === 'LONG' ? 'BIG_DECIMAL' : exactSumType(x), site);
        return asDouble(quotient(sum, distinctCountOf(x, site)), NaN, site);
      },
    },
    truth('bool_and', 'min', 'Whether every value is true.'),
    truth('bool_or', 'max', 'Whether any value is true.'),
  ],
};
