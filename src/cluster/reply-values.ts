import { parseDecimal, stripTrailingZeros } from '../base/decimal.ts';
import { TastevinError } from '../base/errors.ts';
import { parseHex } from '../base/hex.ts';
import { stringifyJson } from '../base/json.ts';
import { epochDay, MILLIS_PER_DAY, parseTimestamp } from '../base/timestamp.ts';
import { DATA_TYPES, elementType, isArrayType, type Scalar, type SqlType, type Value } from '../base/types.ts';

/** A type that has no counterpart here, such as MAP, is given as its JSON. */
export function replyType(name: string): SqlType {
  const isKnown = name === 'UNKNOWN' || DATA_TYPES.some((type) => type === elementType(name as SqlType));
  return isKnown ? (name as SqlType) : 'JSON';
}

/** A cell of Pinot's JSON as `rows()` gives it. A TIMESTAMP's text is taken as UTC. */
export function replyValue(type: SqlType, cell: unknown): Value {
  if (cell === null || type === 'UNKNOWN') return null;
  if (isArrayType(type)) return (cell as unknown[]).map((item) => replyValue(elementType(type), item) as Scalar);
  const value = scalarOf(type, typeof cell === 'string' ? cell : stringifyJson(cell));
  if (value !== undefined) return value;
  const message = `The cluster gave ${stringifyJson(cell).slice(0, 80)} as a ${type}. CAST the column to another type.`;
  throw new TastevinError('CLUSTER_ERROR', message);
}

function scalarOf(type: SqlType, text: string): Scalar | undefined {
  switch (type) {
    case 'INT':
    case 'DOUBLE':
      return Number(text);
    case 'FLOAT':
      return Math.fround(Number(text));
    case 'LONG':
      return /^-?\d+$/.test(text) ? BigInt(text) : undefined;
    case 'BIG_DECIMAL': {
      const decimal = parseDecimal(text);
      return decimal && stripTrailingZeros(decimal);
    }
    case 'BOOLEAN':
      return text === 'true' || text === '1';
    case 'TIMESTAMP':
      return javaTimestamp(text);
    case 'BYTES':
      return parseHex(text);
    default:
      return text;
  }
}

/** Java prints years past 9999 in full, and days before 15 October 1582 in the Julian calendar. */
function javaTimestamp(text: string): number | undefined {
  const [, year, month, day, clock] = /^(\d{4,})-(\d\d)-(\d\d) (.*)/.exec(text) ?? [];
  const time = parseTimestamp(year ? `1970-01-01 ${clock}` : text);
  if (!year || time === undefined) return time;
  const isJulian = Number(year + month + day) < 1582_10_15;
  const fromMarch = Number(year) - (Number(month) < 3 ? 1 : 0);
  const days = isJulian
    ? epochDay(Number(year), Number(month), 1) + Math.floor(fromMarch / 100) - Math.floor(fromMarch / 400) - 2
    : epochDay(Number(year), Number(month), 1);
  return (days + Number(day) - 1) * MILLIS_PER_DAY + time;
}
