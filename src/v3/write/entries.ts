import { elementType } from '../../base/types.ts';
import { entryCount, type Column } from '../../vector/column.ts';
import { columnFromValues, entriesToScalars } from '../../vector/values.ts';
import { encodeDecimal } from '../decimal-bytes.ts';

/** A column's entries, each spelt as Pinot stores it. */
export interface Entries {
  readonly count: number;
  readonly bytes: Uint8Array;
  /** Absent for numbers, which all have the length `longest`. */
  readonly offsets?: Int32Array;
  readonly longest: number;
}

export function pinotEntries(column: Column): Entries {
  const count = entryCount(column);
  const { values, offsets } = elementType(column.type) === 'BIG_DECIMAL' ? encodeDecimals(column) : column;
  if (offsets) {
    let longest = 0;
    for (let i = 0; i < count; i++) longest = Math.max(longest, offsets[i + 1] - offsets[i]);
    return { count, bytes: values as Uint8Array, offsets, longest };
  }
  // A BOOLEAN is stored as an INT.
  const numbers = values instanceof Uint8Array ? new Int32Array(values) : values;
  const longest = numbers.BYTES_PER_ELEMENT;
  const words = new Int32Array(numbers.buffer, numbers.byteOffset, numbers.byteLength / 4);
  return { count, bytes: bigEndian(words, longest), longest };
}

function encodeDecimals(column: Column): Column {
  return columnFromValues('BYTES', (entriesToScalars(column) as string[]).map(encodeDecimal));
}

/** Numbers that are `width` bytes wide, given as 32-bit words with the low one first. */
export function bigEndian(words: Int32Array, width = 4): Uint8Array {
  const view = new DataView(new ArrayBuffer(words.byteLength));
  const swap = width === 8 ? 1 : 0;
  for (let i = 0; i < words.length; i++) view.setInt32(4 * i, words[i ^ swap]);
  return new Uint8Array(view.buffer);
}
