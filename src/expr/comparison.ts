import { INT_RANGE, LONG_RANGE } from '../base/convert.ts';
import { parseDecimal, roundDecimal, toDecimal } from '../base/decimal.ts';
import { TastevinError } from '../base/errors.ts';
import { MAX_TIMESTAMP } from '../base/timestamp.ts';
import { isArrayType, isNumeric, type SqlType, type Value } from '../base/types.ts';
import { connective, literal, not, onAnyElement } from './build.ts';
import { castTo, meetingType } from './coerce.ts';
import type { Comparison, ComparisonOperator, Expr, Literal } from './expression.ts';

export const MIRRORED: Readonly<Record<ComparisonOperator, ComparisonOperator>> = {
  '=': '=',
  '<>': '<>',
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

const WHOLE_RANGES: Partial<Record<SqlType, readonly [bigint, bigint]>> = {
  INT: INT_RANGE,
  LONG: LONG_RANGE,
  TIMESTAMP: [BigInt(-MAX_TIMESTAMP), BigInt(MAX_TIMESTAMP)],
};

/**
 * Compares any two expressions. A constant moves to the right and, where that is exact, takes the other side's type,
 * so that the executor can test a dictionary or prune by min and max. A multi-value column passes if any element does;
 * for `<>`, as in Pinot, if none is equal.
 */
export function compare(operator: ComparisonOperator, left: Expr, right: Expr): Expr {
  if (left.kind === 'literal' && right.kind !== 'literal') return compare(MIRRORED[operator], right, left);
  if (isArrayType(left.type) || isArrayType(right.type)) {
    requireConstants([right]);
    if (operator === '<>') return not(compare('=', left, right));
    return onAnyElement(left, (element) => compare(operator, element, right));
  }
  if (left.type === 'UNKNOWN' || (right.kind === 'literal' && right.value === null)) return literal('BOOLEAN', null);
  const direct = right.kind === 'literal' && left.kind !== 'literal' ? compareUncast(operator, left, right) : undefined;
  if (direct) return direct;
  const type = meetingType(left.type, right.type);
  return comparison(operator, castTo(left, type), castTo(right, type));
}

/** `operand IN (items)`. Constants of the operand's type make one list; the rest are compared one by one. */
export function isIn(operand: Expr, items: readonly Expr[]): Expr {
  if (isArrayType(operand.type)) {
    requireConstants(items);
    return onAnyElement(operand, (element) => isIn(element, items));
  }
  const lists = new Map<SqlType, { side: Expr; values: Value[] }>();
  const others: Expr[] = [];
  let neverEqual: Expr | undefined;
  for (const item of items) {
    const test = compare('=', operand, item);
    if (test.kind !== 'compare' || item.kind !== 'literal' || test.args[1].kind !== 'literal') others.push(test);
    else if (test.operator !== '=') neverEqual = test;
    else {
      const [side, { value }] = test.args;
      const list = lists.get(side.type) ?? { side, values: [] };
      list.values.push(value);
      lists.set(side.type, list);
    }
  }
  const tests = [...lists.values()].map(({ side, values }): Expr => {
    if (values.length === 1) return comparison('=', side, literal(side.type, values[0]));
    return { kind: 'in', type: 'BOOLEAN', values: [...new Set(values)], args: [side] };
  });
  if (tests.length === 0 && neverEqual) tests.push(neverEqual);
  return connective('or', [...tests, ...others]);
}

export function requireConstants(exprs: readonly Expr[]): void {
  if (exprs.every((expr) => expr.kind === 'literal' && !isArrayType(expr.type))) return;
  const message = 'A multi-value column can only be compared with single constants. For more, use an array function.';
  throw new TastevinError('SQL_VALIDATION', message);
}

/** The operands have one scalar type. */
export function comparison(operator: ComparisonOperator, left: Expr, right: Expr): Comparison {
  return { kind: 'compare', type: 'BOOLEAN', operator, args: [left, right] };
}

function compareUncast(operator: ComparisonOperator, left: Expr, right: Literal): Expr | undefined {
  const isText = right.type === 'STRING';
  const range = WHOLE_RANGES[left.type];
  if (range && (isNumeric(right.type) || right.type === 'TIMESTAMP' || (isText && left.type !== 'TIMESTAMP'))) {
    const decimal = parseDecimal(String(right.value));
    if (decimal !== undefined) return compareWhole(operator, left, decimal, range);
  }
  const size = Math.abs(Number(right.value));
  const fits =
    isText ||
    (left.type === 'FLOAT' && isNumeric(right.type) && (size === 0 || (size > 1e-45 && size < 3.4028235e38))) ||
    (left.type === 'BIG_DECIMAL' && Number.isFinite(size)) ||
    (left.type === 'BOOLEAN' && (size === 0 || size === 1));
  return fits ? comparison(operator, left, castTo(right, left.type)) : undefined;
}

/** Moves the bound to a whole number in the type's range: `i > 2.5` is `i > 2`. */
function compareWhole(
  operator: ComparisonOperator,
  left: Expr,
  text: string,
  [min, max]: readonly [bigint, bigint],
): Expr {
  const decimal = toDecimal(text);
  const floor = roundDecimal(decimal, 0, 'floor').unscaled;
  const ceiling = roundDecimal(decimal, 0, 'ceiling').unscaled;
  const against = (actual: ComparisonOperator, bound: bigint): Expr =>
    comparison(actual, left, literal(left.type, left.type === 'LONG' ? bound : Number(bound)));
  // Still a comparison, since a null must give null.
  const always = (result: boolean): Expr => against(result ? '>=' : '<', min);
  const bound = operator === '<' || operator === '>=' ? ceiling : floor;
  if (operator === '=' || operator === '<>') {
    return floor === ceiling && bound >= min && bound <= max ? against(operator, bound) : always(operator === '<>');
  }
  if (bound < min || bound > max) return always(operator.startsWith('<') === bound > max);
  return against(operator, bound);
}
