import { isInteger, parse, stringify } from 'lossless-json';

/** As `JSON.stringify`, with bigints as bare numbers. */
export function stringifyJson(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? 'null';
}

/** As `JSON.parse`, with integers past 2^53 as bigints. */
export function parseJson(text: string): unknown {
  // The native parser is several times quicker, and exact for integers of up to 15 digits.
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  return parse(text, undefined, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** The value of a JSON number. */
export function exactNumber(text: string): number | bigint {
  const value = Number(text);
  return Number.isSafeInteger(value) || !isInteger(text) ? value : BigInt(text);
}
