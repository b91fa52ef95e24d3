import { INT_RANGE, LONG_RANGE } from '../../base/convert.ts';
import { MAX_DECIMAL_EXPONENT, parseDecimal, stripTrailingZeros } from '../../base/decimal.ts';
import { parseHex } from '../../base/hex.ts';
import { literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import type { Literal } from '../../expr/expression.ts';
import { errorAt, placed } from '../../sql/place.ts';
import type { Constant } from '../../sql/syntax.ts';

export function bindConstant(constant: Constant): Literal {
  const { type, text } = constant;
  if (type === 'null') return literal('UNKNOWN', null);
  if (type === 'boolean') return literal('BOOLEAN', text === 'true');
  if (type === 'string') return literal('STRING', text);
  if (type === 'timestamp') return placed(constant, () => castTo(literal('STRING', text), 'TIMESTAMP') as Literal);
  if (type === 'number') return bindNumber(constant);
  const bytes = parseHex(text);
  if (!bytes) throw errorAt(constant, 'SQL_PARSE', "Write bytes as pairs of hex digits, such as X'0aff'.");
  return literal('BYTES', bytes);
}

/** A number takes the narrowest type that keeps all of its digits. One with an exponent asks for a DOUBLE. */
function bindNumber(constant: Constant): Literal {
  const { text } = constant;
  const [decimal, double] = [parseDecimal(text), Number(text)];
  const hasExponent = /e/i.test(text);
  if (decimal === undefined || text.length > MAX_DECIMAL_EXPONENT || (hasExponent && !Number.isFinite(double))) {
    throw errorAt(constant, 'SQL_VALIDATION', 'This number is out of range.');
  }
  if (hasExponent) return literal('DOUBLE', double);
  const digits = stripTrailingZeros(decimal);
  if (decimal.includes('.')) {
    return parseDecimal(String(double)) === digits ? literal('DOUBLE', double) : literal('BIG_DECIMAL', digits);
  }
  const whole = BigInt(digits);
  if (whole >= INT_RANGE[0] && whole <= INT_RANGE[1]) return literal('INT', Number(whole));
  return whole >= LONG_RANGE[0] && whole <= LONG_RANGE[1] ? literal('LONG', whole) : literal('BIG_DECIMAL', digits);
}
