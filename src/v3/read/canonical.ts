import { comparatorFor } from '../../base/compare.ts';
import { arrayOf, type DataType, type Scalar } from '../../base/types.ts';
import { builtInDefault } from '../../model/default-value.ts';
import { buildColumn, MAX_BOUND_BYTES } from '../../segment/build-column.ts';
import { BuilderHeap } from '../../segment/builder-heap.ts';
import { ListRows } from '../../segment/list-rows.ts';
import type { BuiltColumn } from '../../segment/metadata.ts';
import { Slots } from '../../segment/slots.ts';
import { ID_ARRAYS, idBytesFor, isValid, type Column, type IdArray } from '../../vector/column.ts';
import { entriesToScalars } from '../../vector/values.ts';

export interface Entries extends Pick<Column, 'values' | 'offsets'> {
  readonly type: DataType;
}

/** Values as a file holds them. Ids need not be narrow, nor their entries distinct or in order. */
export interface DecodedColumn extends Pick<Column, 'length' | 'ids' | 'listOffsets' | 'validity'> {
  readonly entries: Entries;
  readonly nullCount: number;
}

type Order = (a: number, b: number) => number;

/** Gives a decoded column the form, and the facts, that the store asks for. */
export async function toBuiltColumn(name: string, decoded: DecodedColumn): Promise<BuiltColumn> {
  const { length, listOffsets, validity, nullCount } = decoded;
  const { entries, ids } = decoded.ids || listOffsets ? await withSortedDictionary(decoded) : decoded;
  const data: Column = {
    ...entries,
    type: listOffsets ? arrayOf(entries.type) : entries.type,
    length,
    ids,
    listOffsets,
    validity,
  };
  const order: Order = ids ? (a, b) => ids[a] - ids[b] : orderOf(entries);
  const bounds = findBounds(data, order).map((element) => boundAt(entries, ids ? ids[element] : element));
  const [min, max] = bounds.includes(undefined) ? [] : bounds;
  const isSorted = !listOffsets && rises(length, order, false);
  return { name, data, cardinality: ids && countOf(entries), nullCount, min, max, isSorted };
}

function countOf({ values, offsets }: Entries): number {
  return offsets ? offsets.length - 1 : values.length;
}

/** Pinot's own dictionary will do, unless it tells apart what is equal here: 1.5 and 1.50, or 0 and -0. */
async function withSortedDictionary({ entries, ids }: DecodedColumn): Promise<{ entries: Entries; ids: IdArray }> {
  if (ids && rises(countOf(entries), orderOf(entries), true)) {
    const Ids = ID_ARRAYS[idBytesFor(countOf(entries))];
    return { entries, ids: ids instanceof Ids ? ids : new Ids(ids) };
  }
  const { values, offsets, ids: ranks } = await numbered(entries);
  const sorted = { type: entries.type, values, offsets };
  if (!ids) return { entries: sorted, ids: ranks! };
  const ranked = new ID_ARRAYS[idBytesFor(countOf(sorted))](ids.length);
  for (let i = 0; i < ids.length; i++) ranked[i] = ranks![ids[i]];
  return { entries: sorted, ids: ranked };
}

/** Has the builder number entries, as the one row of a multi-value column, which always gets a dictionary. */
async function numbered(entries: Entries): Promise<Column> {
  const { type, values, offsets } = entries;
  const [heap, count] = [await BuilderHeap.create(), countOf(entries)];
  const slots = new Slots(heap, type, count);
  slots.appendNulls(count);
  for (let i = 0; i < count; i++) {
    slots.set(i, offsets ? (values as Uint8Array).subarray(offsets[i], offsets[i + 1]) : values[i]);
  }
  const row = new ListRows(slots);
  row.close(Int32Array.of(count), new Set());
  const options = { name: '', type, defaultValue: builtInDefault(type, false), keepsNulls: false, isRaw: false };
  return buildColumn(slots, options, row).column.data;
}

/** The order of `comparatorFor`, by the entries' positions. */
function orderOf(entries: Entries): Order {
  const { type, values, offsets } = entries;
  if (type === 'BIG_DECIMAL') {
    const [texts, compare] = [entriesToScalars(entries), comparatorFor(type)];
    return (a, b) => compare(texts[a], texts[b]);
  }
  if (offsets) return byteOrder(values as Uint8Array, offsets, type !== 'BYTES');
  const isNan = (at: number): number => Number(Number.isNaN(values[at]));
  return (a, b) => (values[a] < values[b] ? -1 : values[a] > values[b] ? 1 : isNan(a) - isNan(b));
}

function byteOrder(bytes: Uint8Array, offsets: Int32Array, isText: boolean): Order {
  // In UTF-16, U+E000 to U+FFFF come after the surrogates, so their lead bytes must pass those of four-byte forms.
  const rankOf = (byte: number): number => (isText && (byte | 1) === 0xef ? byte + 8 : byte);
  return (a, b) => {
    const [endA, endB] = [offsets[a + 1], offsets[b + 1]];
    let [i, j] = [offsets[a], offsets[b]];
    for (; i < endA && j < endB; i++, j++) if (bytes[i] !== bytes[j]) return rankOf(bytes[i]) - rankOf(bytes[j]);
    return endA - i - (endB - j);
  };
}

function rises(count: number, order: Order, isStrict: boolean): boolean {
  const most = isStrict ? -1 : 0;
  for (let i = 1; i < count; i++) if (order(i - 1, i) > most) return false;
  return true;
}

/** The positions of the least and the greatest element in the rows that are not null, if there are any. */
function findBounds({ length, listOffsets, validity }: Column, order: Order): number[] {
  let [least, greatest] = [-1, -1];
  for (let row = 0; row < length; row++) {
    if (!isValid(validity, row)) continue;
    const end = listOffsets ? listOffsets[row + 1] : row + 1;
    for (let element = listOffsets ? listOffsets[row] : row; element < end; element++) {
      if (least < 0) least = greatest = element;
      else if (order(element, greatest) > 0) greatest = element;
      else if (order(element, least) < 0) least = element;
    }
  }
  return least < 0 ? [] : [least, greatest];
}

/** Undefined for an entry that is too long to keep in the catalog. */
function boundAt({ type, values, offsets }: Entries, at: number): Scalar | undefined {
  if (!offsets) return entriesToScalars({ type, values: values.subarray(at, at + 1) })[0];
  if (offsets[at + 1] - offsets[at] > MAX_BOUND_BYTES) return undefined;
  return entriesToScalars({ type, values, offsets: offsets.subarray(at, at + 2) })[0];
}
