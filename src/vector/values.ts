import { elementType, isArrayType, type Scalar, type SqlType, type Value } from '../base/types.ts';
import { fixedArrayFor, isValid, type Column, type FixedArray } from './column.ts';

// A leading U+FEFF in a value is data.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const encoder = new TextEncoder();

/** Text up to this size is decoded in one call, far below the longest string that an engine allows. */
const BULK_DECODE_BYTES = 1 << 27;

/** A column's rows as JavaScript values. */
export function columnToValues(column: Column): Value[] {
  const { ids, listOffsets, validity, length } = column;
  const entries = entriesToScalars(column);
  const elements = ids ? Array.from(ids, (id) => entries[id]) : entries;
  const rows: Value[] = listOffsets
    ? Array.from({ length }, (_, row) => elements.slice(listOffsets[row], listOffsets[row + 1]))
    : elements;
  if (validity) for (let row = 0; row < length; row++) if (!isValid(validity, row)) rows[row] = null;
  return rows;
}

/** A column's entries as JavaScript values: its dictionary, if it has one. */
export function entriesToScalars({ type, values, offsets }: Pick<Column, 'type' | 'values' | 'offsets'>): Scalar[] {
  const element = elementType(type);
  if (offsets) {
    const bytes = values as Uint8Array;
    if (element !== 'BYTES') return decodeTexts(bytes, offsets);
    return Array.from({ length: offsets.length - 1 }, (_, i) => bytes.slice(offsets[i], offsets[i + 1]));
  }
  const scalars = new Array<Scalar>(values.length);
  if (element === 'BOOLEAN') for (let i = 0; i < values.length; i++) scalars[i] = values[i] !== 0;
  else if (element === 'TIMESTAMP') for (let i = 0; i < values.length; i++) scalars[i] = Number(values[i]);
  else for (let i = 0; i < values.length; i++) scalars[i] = values[i];
  return scalars;
}

/** Decodes all the text at once and cuts it up, which is several times quicker than a call for each entry. */
function decodeTexts(bytes: Uint8Array, offsets: Int32Array): string[] {
  const texts = new Array<string>(offsets.length - 1);
  const [first, last] = [offsets[0], offsets[texts.length]];
  if (last - first > BULK_DECODE_BYTES) {
    return Array.from(texts, (_, i) => decoder.decode(bytes.subarray(offsets[i], offsets[i + 1])));
  }
  const all = decoder.decode(bytes.subarray(first, last));
  const isAscii = all.length === last - first;
  for (let i = 0, start = 0; i < texts.length; i++) {
    const end = start + (isAscii ? offsets[i + 1] - offsets[i] : utf16Length(bytes, offsets[i], offsets[i + 1]));
    texts[i] = all.slice(start, end);
    start = end;
  }
  return texts;
}

function utf16Length(utf8: Uint8Array, start: number, end: number): number {
  let units = 0;
  for (let at = start; at < end; at++) units += utf8[at] >= 0xf0 ? 2 : (utf8[at] & 0xc0) === 0x80 ? 0 : 1;
  return units;
}

/** A column without a dictionary. The values must already be of the type. */
export function columnFromValues(type: SqlType, rows: readonly Value[]): Column {
  const { length } = rows;
  const validity = rows.includes(null) ? validityOf(rows) : undefined;
  if (!isArrayType(type)) return { type, length, validity, ...encodeEntries(type, rows as (Scalar | null)[]) };

  const lists = rows as (Scalar[] | null)[];
  const listOffsets = new Int32Array(length + 1);
  lists.forEach((list, row) => (listOffsets[row + 1] = listOffsets[row] + (list?.length ?? 0)));
  const elements = lists.flatMap((list) => list ?? []);
  return { type, length, validity, listOffsets, ...encodeEntries(type, elements) };
}

function validityOf(rows: readonly Value[]): Uint8Array {
  const bits = new Uint8Array((rows.length + 7) >> 3);
  for (let row = 0; row < rows.length; row++) if (rows[row] !== null) bits[row >> 3] |= 1 << (row & 7);
  return bits;
}

function encodeEntries(
  type: SqlType,
  entries: readonly (Scalar | null)[],
): { values: FixedArray; offsets?: Int32Array } {
  const FixedArray = fixedArrayFor(type);
  if (!FixedArray) {
    return elementType(type) === 'BYTES'
      ? joinBytes(entries as (Uint8Array | null)[])
      : encodeTexts(entries as (string | null)[]);
  }
  const values = new FixedArray(entries.length);
  if (values instanceof BigInt64Array) {
    for (let i = 0; i < entries.length; i++) values[i] = BigInt((entries[i] ?? 0n) as bigint | number);
  } else {
    for (let i = 0; i < entries.length; i++) values[i] = Number(entries[i]);
  }
  return { values };
}

function joinBytes(entries: readonly (Uint8Array | null)[]): { values: Uint8Array; offsets: Int32Array } {
  const offsets = new Int32Array(entries.length + 1);
  entries.forEach((entry, i) => (offsets[i + 1] = offsets[i] + (entry?.length ?? 0)));
  const values = new Uint8Array(offsets[entries.length]);
  entries.forEach((entry, i) => entry && values.set(entry, offsets[i]));
  return { values, offsets };
}

/** The reverse of `decodeTexts`: one call encodes everything, and UTF-16 lengths tell where the entries end. */
function encodeTexts(entries: readonly (string | null)[]): { values: Uint8Array; offsets: Int32Array } {
  let all = entries.join('');
  // Half a surrogate pair must not join up with its neighbour's other half.
  if (/[\ud800-\udbff]/.test(all)) all = entries.map((entry) => entry?.toWellFormed()).join('');
  const values = encoder.encode(all);
  const isAscii = values.length === all.length;
  const offsets = new Int32Array(entries.length + 1);
  for (let i = 0, at = 0; i < entries.length; i++) {
    let units = entries[i]?.length ?? 0;
    if (isAscii) at += units;
    else {
      while (units > 0) {
        const lead = values[at];
        at += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
        units -= lead < 0xf0 ? 1 : 2;
      }
    }
    offsets[i + 1] = at;
  }
  return { values, offsets };
}
