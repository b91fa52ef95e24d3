import { parseDecimal, stripTrailingZeros } from '../base/decimal.ts';
import { parseHex } from '../base/hex.ts';
import { parseDouble } from '../base/number-text.ts';
import { parseTimestamp } from '../base/timestamp.ts';
import type { DataType, Scalar } from '../base/types.ts';

const DIMENSION_DEFAULTS: Record<DataType, Scalar> = {
  INT: -(2 ** 31),
  LONG: -(2n ** 63n),
  FLOAT: -Infinity,
  DOUBLE: -Infinity,
  BIG_DECIMAL: '0',
  BOOLEAN: false,
  TIMESTAMP: 0,
  STRING: 'null',
  JSON: 'null',
  BYTES: new Uint8Array(),
};
const METRIC_DEFAULTS: Record<DataType, Scalar> = { ...DIMENSION_DEFAULTS, INT: 0, LONG: 0n, FLOAT: 0, DOUBLE: 0 };

/** What Pinot stores for a null when the field has no `defaultNullValue`. */
export function builtInDefault(type: DataType, isMetric: boolean): Scalar {
  return (isMetric ? METRIC_DEFAULTS : DIMENSION_DEFAULTS)[type];
}

/** A `defaultNullValue` as a value of the type, or undefined if it is not one. */
export function parseDefault(type: DataType, text: string): Scalar | undefined {
  switch (type) {
    case 'INT': {
      const value = parseInteger(text, 32);
      return value === undefined ? undefined : Number(value);
    }
    case 'LONG':
      return parseInteger(text, 64);
    case 'FLOAT':
    case 'DOUBLE': {
      const value = parseDouble(text);
      if (value === undefined || Number.isNaN(value)) return undefined;
      // Adding zero turns -0 into 0, the one spelling that a dictionary holds.
      return (type === 'FLOAT' ? Math.fround(value) : value) + 0;
    }
    case 'BIG_DECIMAL': {
      const value = parseDecimal(text);
      return value && stripTrailingZeros(value);
    }
    case 'BOOLEAN':
      return /^(?:true|1)$/i.test(text) || (/^(?:false|0)$/i.test(text) ? false : undefined);
    case 'TIMESTAMP':
      return parseTimestamp(text);
    case 'BYTES':
      return parseHex(text);
    default:
      return text;
  }
}

function parseInteger(text: string, bits: number): bigint | undefined {
  if (!/^[+-]?\d{1,40}$/.test(text)) return undefined;
  const value = BigInt(text);
  return BigInt.asIntN(bits, value) === value ? value : undefined;
}
