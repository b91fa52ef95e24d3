import { canConvert, converterFor } from '../base/convert.ts';
import { TastevinError } from '../base/errors.ts';
import { arrayOf, elementType, isArrayType, isNumeric, type DataType, type SqlType } from '../base/types.ts';
import { literal } from './build.ts';
import type { Expr } from './expression.ts';

/**
 * The type in which two others meet, in a comparison, CASE, COALESCE or array. Each row lists only the types after
 * its own. A pair that is not here does not mix.
 */
const MEETING_TYPES: Readonly<Partial<Record<DataType, Partial<Record<DataType, DataType>>>>> = {
  BOOLEAN: {
    INT: 'INT',
    LONG: 'LONG',
    FLOAT: 'FLOAT',
    DOUBLE: 'DOUBLE',
    BIG_DECIMAL: 'BIG_DECIMAL',
    STRING: 'BOOLEAN',
  },
  INT: {
    LONG: 'LONG',
    FLOAT: 'DOUBLE',
    DOUBLE: 'DOUBLE',
    BIG_DECIMAL: 'BIG_DECIMAL',
    TIMESTAMP: 'LONG',
    STRING: 'BIG_DECIMAL',
  },
  LONG: { FLOAT: 'DOUBLE', DOUBLE: 'DOUBLE', BIG_DECIMAL: 'BIG_DECIMAL', TIMESTAMP: 'LONG', STRING: 'BIG_DECIMAL' },
  FLOAT: { DOUBLE: 'DOUBLE', BIG_DECIMAL: 'DOUBLE', TIMESTAMP: 'DOUBLE', STRING: 'FLOAT' },
  DOUBLE: { BIG_DECIMAL: 'DOUBLE', TIMESTAMP: 'DOUBLE', STRING: 'DOUBLE' },
  BIG_DECIMAL: { TIMESTAMP: 'BIG_DECIMAL', STRING: 'BIG_DECIMAL' },
  TIMESTAMP: { STRING: 'TIMESTAMP' },
  STRING: { JSON: 'STRING', BYTES: 'BYTES' },
};

export function meetingType(a: SqlType, b: SqlType): SqlType {
  if (a === b || b === 'UNKNOWN') return a;
  if (a === 'UNKNOWN') return b;
  const [x, y] = [elementType(a), elementType(b)] as [DataType, DataType];
  const type = MEETING_TYPES[x]?.[y] ?? MEETING_TYPES[y]?.[x];
  if (type && isArrayType(a) === isArrayType(b)) return isArrayType(a) ? arrayOf(type) : type;
  throw new TastevinError('SQL_VALIDATION', `${a} and ${b} do not mix here. Convert one of them with CAST.`);
}

/** The type that can hold any of several results. Unlike in a comparison, text among numbers makes all of it text. */
export function commonType(exprs: readonly Expr[]): SqlType {
  const given = new Set(exprs.map((expr) => expr.type));
  if (given.has('STRING') && [...given].some(isNumeric)) return 'STRING';
  // A constant takes the type of a FLOAT or BIG_DECIMAL beside it, if that type can hold it.
  const yields = (expr: Expr): boolean =>
    expr.kind === 'literal' &&
    ((expr.type === 'DOUBLE' && Number.isFinite(expr.value) && given.has('BIG_DECIMAL')) ||
      (expr.type === 'INT' && Math.fround(expr.value as number) === expr.value && given.has('FLOAT')));
  const types = new Set(exprs.filter((expr) => !yields(expr)).map((expr) => expr.type));
  return [...types].reduce(meetingType, 'UNKNOWN');
}

/** A constant is converted at once, and throws if it does not fit. */
export function castTo(expr: Expr, type: SqlType): Expr {
  if (expr.type === type) return expr;
  if (!canConvert(expr.type, type))
    throw new TastevinError('SQL_VALIDATION', `Cannot convert ${expr.type} to ${type}.`);
  if (expr.type === 'UNKNOWN') return literal(type, null);
  if (expr.kind !== 'literal') return { kind: 'cast', type, args: [expr] };
  return literal(type, expr.value === null ? null : converterFor(expr.type, type)(expr.value));
}

/** The expression as a number: a BOOLEAN is 0 or 1, a TIMESTAMP its epoch millis, and text is read as a DOUBLE. */
export function numericOperand(expr: Expr): Expr {
  if (isNumeric(expr.type)) return expr;
  if (expr.type === 'BOOLEAN' || expr.type === 'UNKNOWN') return castTo(expr, 'INT');
  return castTo(expr, expr.type === 'TIMESTAMP' ? 'LONG' : 'DOUBLE');
}

export function isInteger(type: SqlType): boolean {
  return type === 'INT' || type === 'LONG';
}
