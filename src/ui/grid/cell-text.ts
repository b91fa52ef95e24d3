import { formatHex } from '../../base/hex.ts';
import { shortestFloat } from '../../base/number-text.ts';
import { formatTimestamp } from '../../base/timestamp.ts';
import { elementType, type Scalar, type SqlType, type Value } from '../../base/types.ts';

/** More than the widest column can show. */
const CELL_LENGTH = 200;

function scalarText(value: Scalar, type: SqlType): string {
  if (value instanceof Uint8Array) return formatHex(value);
  if (typeof value !== 'number') return String(value);
  if (type === 'TIMESTAMP') return formatTimestamp(value);
  if (Object.is(value, -0)) return '-0';
  return String(type === 'FLOAT' ? shortestFloat(value) : value);
}

/** The whole value, as it is shown in the inspector and copied. */
export function valueText(value: Value, type: SqlType): string {
  if (value === null) return 'NULL';
  if (typeof value !== 'object' || value instanceof Uint8Array) return scalarText(value, type);
  const element = elementType(type);
  const texts = value.map((item) => (element === 'STRING' ? JSON.stringify(item) : scalarText(item, element)));
  return `[${texts.join(', ')}]`;
}

/** The start of the value on one line, at a cost that does not grow with its length. */
export function cellText(value: Value, type: SqlType): string {
  const isSequence = value !== null && typeof value === 'object';
  const text = valueText(isSequence ? value.slice(0, CELL_LENGTH) : value, type);
  return text
    .slice(0, CELL_LENGTH)
    .replace(/\r\n?|\n/g, '↵')
    .replaceAll('\t', '⇥');
}
