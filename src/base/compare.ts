import type { Scalar, SqlType } from './types.ts';

export type Comparator = (a: Scalar, b: Scalar) => number;

/**
 * The one order of a scalar type, used by dictionaries, comparisons and ORDER BY. Text goes by UTF-16 code unit, as in
 * Pinot; NaN equals itself and comes last; -0 equals 0.
 */
export function comparatorFor(type: SqlType): Comparator {
  if (type === 'FLOAT' || type === 'DOUBLE') return compareFloats as Comparator;
  if (type === 'BIG_DECIMAL') return compareDecimals as Comparator;
  if (type === 'BYTES') return compareBytes as Comparator;
  return compareNatively;
}

function compareNatively(a: Scalar, b: Scalar): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function compareFloats(a: number, b: number): number {
  return compareNatively(a, b) || Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

function compareDecimals(a: string, b: string): number {
  const [wholeA, fractionA = ''] = a.split('.');
  const [wholeB, fractionB = ''] = b.split('.');
  const scale = Math.max(fractionA.length, fractionB.length);
  return compareNatively(BigInt(wholeA + fractionA.padEnd(scale, '0')), BigInt(wholeB + fractionB.padEnd(scale, '0')));
}

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}
