import { comparatorFor } from '../../base/compare.ts';
import { parseDecimal, stripTrailingZeros } from '../../base/decimal.ts';
import { formatDouble } from '../../base/number-text.ts';
import { childrenOf, isJsonArray, isJsonObject, JsonNumber, memberOf, numberTextOf, type Json } from './value.ts';

type Operator = (left: Json, right: Json) => boolean;

const compareDecimals = comparatorFor('BIG_DECIMAL');

function decimalOf(value: Json): string | undefined {
  const text = parseDecimal(typeof value === 'string' ? value : (numberTextOf(value) ?? ''));
  return text && stripTrailingZeros(text);
}

/** Two numbers or two texts have an order. For any other pair it is NaN, which passes no test. */
function order(a: Json, b: Json): number {
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a > b);
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  const [x, y] = [a, b].map((value) => (typeof value === 'string' ? undefined : decimalOf(value)));
  return x === undefined || y === undefined ? NaN : compareDecimals(x, y);
}

function isSame(a: Json, b: Json): boolean {
  if (!(isJsonArray(a) && isJsonArray(b)) && !(isJsonObject(a) && isJsonObject(b))) return a === b || order(a, b) === 0;
  const children = childrenOf(a);
  const twinOf = (key: string | number): Json | undefined => (isJsonArray(b) ? b[+key] : memberOf(b, `${key}`));
  return (
    children.length === childrenOf(b).length &&
    children.every(([key, child]) => twinOf(key) !== undefined && isSame(child, twinOf(key) as Json))
  );
}

/** `==` also takes a number for the text that spells it. */
const equals: Operator = (a, b) =>
  typeof a === typeof b || (typeof a !== 'string' && typeof b !== 'string')
    ? isSame(a, b)
    : decimalOf(a) !== undefined && decimalOf(a) === decimalOf(b);

const isIn: Operator = (value, list) => isJsonArray(list) && list.some((item) => equals(value, item));
const sizeOf = (value: Json): number => (typeof value === 'string' || isJsonArray(value) ? value.length : NaN);

/** The operators of a filter. */
export const OPERATORS: Readonly<Record<string, Operator>> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '===': isSame,
  '!==': (a, b) => !isSame(a, b),
  '<': (a, b) => order(a, b) < 0,
  '<=': (a, b) => order(a, b) <= 0,
  '>': (a, b) => order(a, b) > 0,
  '>=': (a, b) => order(a, b) >= 0,
  in: isIn,
  nin: (a, b) => !isIn(a, b),
  subsetof: (a, b) => isJsonArray(a) && a.every((item) => isIn(item, b)),
  all: (a, b) => isJsonArray(b) && b.every((item) => isIn(item, a)),
  anyof: (a, b) => isJsonArray(a) && a.some((item) => isIn(item, b)),
  noneof: (a, b) => isJsonArray(a) && !a.some((item) => isIn(item, b)),
  contains: (a, b) => (typeof a === 'string' && typeof b === 'string' ? a.includes(b) : isIn(b, a)),
  size: (a, b) => sizeOf(a) === Number(numberTextOf(b)),
  empty: (a, b) => sizeOf(a) >= 0 && (sizeOf(a) === 0) === b,
};

type PathFunction = (value: Json, argument?: number) => Json | undefined;

function statistic(compute: (numbers: readonly number[]) => number): PathFunction {
  return (value) => {
    const numbers = (isJsonArray(value) ? value : []).flatMap((item) => numberTextOf(item) ?? []).map(Number);
    return numbers.length === 0 ? undefined : new JsonNumber(formatDouble(compute(numbers)), true);
  };
}

const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b);
const mean = (numbers: readonly number[]): number => sum(numbers) / numbers.length;
const length: PathFunction = (value) => (isJsonArray(value) || isJsonObject(value) ? childrenOf(value).length : null);
const index: PathFunction = (value, at = 0) => (isJsonArray(value) ? value.at(at) : undefined);

/** The functions that may end a path. */
export const PATH_FUNCTIONS: Readonly<Record<string, PathFunction>> = {
  length,
  size: length,
  min: statistic((numbers) => numbers.reduce((a, b) => Math.min(a, b))),
  max: statistic((numbers) => numbers.reduce((a, b) => Math.max(a, b))),
  sum: statistic(sum),
  avg: statistic(mean),
  stddev: statistic((numbers) => Math.sqrt(mean(numbers.map((x) => x * x)) - mean(numbers) ** 2) || 0),
  keys: (value) => (isJsonObject(value) ? childrenOf(value).map(([key]) => key) : undefined),
  first: (value) => index(value, 0),
  last: (value) => index(value, -1),
  index,
};
