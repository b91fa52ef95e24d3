/** A BIG_DECIMAL taken apart: `unscaled / 10 ** scale`, where `scale` is not negative. */
export interface Decimal {
  readonly unscaled: bigint;
  readonly scale: number;
}

export type Rounding = 'half-up' | 'half-even' | 'down' | 'floor' | 'ceiling';

/** A larger exponent would turn a few characters into a huge text. */
export const MAX_DECIMAL_EXPONENT = 10_000;
/** Significant digits kept of a quotient that does not end. */
const QUOTIENT_DIGITS = 34;

/** Reads decimal or scientific notation as plain text with no exponent. Trailing zeros stay. */
export function parseDecimal(text: string): string | undefined {
  const match = /^([+-]?)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(text.trim());
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  if (whole + fraction === '' || Math.abs(Number(exponent)) > MAX_DECIMAL_EXPONENT) return undefined;
  return plainText(sign === '-', whole + fraction, fraction.length - Number(exponent));
}

/** The one spelling of a value, so that equal decimals are equal texts. */
export function stripTrailingZeros(text: string): string {
  if (!text.includes('.')) return text;
  let end = text.length;
  while (text[end - 1] === '0') end--;
  return text.slice(0, text[end - 1] === '.' ? end - 1 : end);
}

export function toDecimal(text: string): Decimal {
  const point = text.indexOf('.');
  if (point < 0) return { unscaled: BigInt(text), scale: 0 };
  return { unscaled: BigInt(text.slice(0, point) + text.slice(point + 1)), scale: text.length - point - 1 };
}

/** Plain text with all `scale` digits. */
function formatDecimal({ unscaled, scale }: Decimal): string {
  return plainText(unscaled < 0n, String(magnitude(unscaled)), scale);
}

/** The value as the engine holds it: plain text with no trailing zeros. */
export function decimalValue(decimal: Decimal): string {
  return stripTrailingZeros(formatDecimal(decimal));
}

export function addDecimals(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { unscaled: unscaledAt(a, scale) + unscaledAt(b, scale), scale };
}

export function subtractDecimals(a: Decimal, b: Decimal): Decimal {
  return addDecimals(a, { unscaled: -b.unscaled, scale: b.scale });
}

export function multiplyDecimals(a: Decimal, b: Decimal): Decimal {
  return { unscaled: a.unscaled * b.unscaled, scale: a.scale + b.scale };
}

/** Keeps at least 34 significant digits and every digit before the point. `b` is not zero. */
export function divideDecimals(a: Decimal, b: Decimal): Decimal {
  const common = Math.max(a.scale, b.scale);
  const [dividend, divisor] = [unscaledAt(a, common), unscaledAt(b, common)];
  const wholeDigits = String(magnitude(dividend)).length - String(magnitude(divisor)).length;
  const scale = Math.max(QUOTIENT_DIGITS - wholeDigits, a.scale);
  return { unscaled: divideRounding(dividend * 10n ** BigInt(scale), divisor, 'half-up'), scale };
}

/** Takes the sign of `a`. `b` is not zero. */
export function decimalRemainder(a: Decimal, b: Decimal): Decimal {
  const scale = Math.max(a.scale, b.scale);
  return { unscaled: unscaledAt(a, scale) % unscaledAt(b, scale), scale };
}

/** Keeps `places` digits after the point; a negative number rounds to tens, hundreds and so on. */
export function roundDecimal(decimal: Decimal, places: number, rounding: Rounding): Decimal {
  if (places >= decimal.scale) return decimal;
  const kept = Math.max(places, -MAX_DECIMAL_EXPONENT);
  const unscaled = divideRounding(decimal.unscaled, 10n ** BigInt(decimal.scale - kept), rounding);
  return kept >= 0 ? { unscaled, scale: kept } : { unscaled: unscaled * 10n ** BigInt(-kept), scale: 0 };
}

function divideRounding(dividend: bigint, divisor: bigint, rounding: Rounding): bigint {
  const [quotient, rest] = [dividend / divisor, dividend % divisor];
  if (rest === 0n || rounding === 'down') return quotient;
  const isNegative = dividend < 0n !== divisor < 0n;
  const pastHalf = magnitude(rest) * 2n - magnitude(divisor);
  const isNearerAway = pastHalf > 0n || (pastHalf === 0n && (rounding === 'half-up' || quotient % 2n !== 0n));
  const movesAway = rounding.startsWith('half') ? isNearerAway : isNegative === (rounding === 'floor');
  return movesAway ? quotient + (isNegative ? -1n : 1n) : quotient;
}

function unscaledAt(decimal: Decimal, scale: number): bigint {
  return scale === decimal.scale ? decimal.unscaled : decimal.unscaled * 10n ** BigInt(scale - decimal.scale);
}

function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

function plainText(isNegative: boolean, digits: string, scale: number): string {
  const places = Math.max(scale, 0);
  const all = (digits + '0'.repeat(places - scale)).replace(/^0+/, '');
  const padded = all.padStart(places + 1, '0');
  const text = places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
  return isNegative && all !== '' ? `-${text}` : text;
}
