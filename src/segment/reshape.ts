import { converterFor } from '../base/convert.ts';
import { messageOf, TastevinError } from '../base/errors.ts';
import { arrayOf, elementType, type Scalar } from '../base/types.ts';
import { buildColumn, type ColumnOptions } from './build-column.ts';
import type { BuilderHeap } from './builder-heap.ts';
import type { BuiltColumn, ColumnMeta } from './metadata.ts';
import { Slots } from './slots.ts';
import { entryCount, isValid, type Column } from '../vector/column.ts';
import { columnFromValues, entriesToScalars } from '../vector/values.ts';

/** The form that a column is to take. */
export interface ColumnForm extends Omit<ColumnOptions, 'keepsNulls'> {
  readonly isList: boolean;
}

/** Stands for a column that a segment lacks. */
export function constantColumn(form: ColumnForm, isNull: boolean, length: number, heap: BuilderHeap): BuiltColumn {
  const { name, type, isList, defaultValue } = form;
  const data: Column = {
    ...columnFromValues(type, [defaultValue]),
    type: isList ? arrayOf(type) : type,
    length,
    ids: new Uint8Array(length),
    listOffsets: isList ? new Int32Array(length + 1).map((_, row) => row) : undefined,
    validity: isNull ? new Uint8Array((length + 7) >> 3) : undefined,
  };
  const facts = { name, cardinality: 1, nullCount: isNull ? length : 0, isSorted: !isList };
  return reshape(data, facts, form, heap);
}

/** A stored column in the form's type and encoding. The store may have a narrower type, or no dictionary. */
export function reshape(
  data: Column,
  facts: Omit<ColumnMeta, 'type' | 'buffers'>,
  form: ColumnForm,
  heap: BuilderHeap,
): BuiltColumn {
  const { type, isRaw } = form;
  if (elementType(data.type) === type && isRaw === !data.ids) return { ...facts, data };
  return rebuild(data, form, heap);
}

/** Encodes a column afresh, and works out its facts. */
export function rebuild(data: Column, form: ColumnForm, heap: BuilderHeap): BuiltColumn {
  const { name, type, isRaw, isList, defaultValue, needsDictionary = !isRaw } = form;
  heap.reset();
  const options = { name, type, defaultValue, isRaw, keepsNulls: true, needsDictionary };
  const { column } = buildColumn(toSlots(data, form, heap), options);
  if (!isList) return column;
  const { length, listOffsets, validity } = data;
  return { ...column, isSorted: false, data: { ...column.data, type: arrayOf(type), length, listOffsets, validity } };
}

/** One slot for each element. */
function toSlots(data: Column, form: ColumnForm, heap: BuilderHeap): Slots {
  const { ids, validity, listOffsets } = data;
  const count = ids?.length ?? data.length;
  const present = new Uint8Array(count).fill(1);
  if (validity) {
    for (let row = 0; row < data.length; row++) if (!isValid(validity, row)) present[listOffsets?.[row] ?? row] = 0;
  }
  const slots = new Slots(heap, form.type, count);
  if (!copyEntries(data, slots)) convertEntries(data, present, slots, form.name);
  if (ids) {
    const words = new Int32Array(heap.buffer, slots.address, 2 * count);
    const entries = words.slice(0, 2 * entryCount(data));
    for (let i = 0; i < count; i++) {
      words[2 * i] = entries[2 * ids[i]];
      words[2 * i + 1] = entries[2 * ids[i] + 1];
    }
  }
  new Uint8Array(heap.buffer).set(present, slots.present);
  slots.count = count;
  return slots;
}

/** Fills the first slots with the entries, unless they need more than widening. */
function copyEntries(data: Column, { heap, type, address, table }: Slots): boolean {
  const { values, offsets } = data;
  const [from, count] = [elementType(data.type), entryCount(data)];
  if (from !== type && !(from === 'INT' && (type === 'LONG' || type === 'DOUBLE'))) return false;

  if (offsets) {
    const bytes = heap.borrow(values as Uint8Array);
    const words = new Int32Array(2 * count);
    for (let i = 0; i < count; i++) {
      words[2 * i] = heap.wasm.intern(table, bytes + offsets[i], offsets[i + 1] - offsets[i]);
    }
    new Int32Array(heap.buffer, address, words.length).set(words);
  } else if (values instanceof BigInt64Array) new BigInt64Array(heap.buffer, address, count).set(values);
  else if (type === 'FLOAT' || type === 'DOUBLE') {
    // Adding zero turns -0 into 0, which a dictionary must not tell apart.
    const numbers = new Float64Array(heap.buffer, address, count);
    for (let i = 0; i < count; i++) numbers[i] = values[i] + 0;
  } else {
    const words = new Int32Array(heap.buffer, address, 2 * count);
    for (let i = 0; i < count; i++) {
      words[2 * i] = values[i];
      words[2 * i + 1] = values[i] >> 31;
    }
  }
  return true;
}

/** Passes over an entry that only stands for null, since one type's default may be no value of another. */
function convertEntries(data: Column, present: Uint8Array, slots: Slots, name: string): void {
  const convert = converterFor(elementType(data.type), slots.type);
  const isUsed = new Uint8Array(entryCount(data));
  for (let i = 0; i < present.length; i++) isUsed[data.ids?.[i] ?? i] |= present[i];
  try {
    entriesToScalars(data).forEach((entry, i) => isUsed[i] && slots.set(i, convert(entry) as Scalar));
  } catch (error) {
    if (!(error instanceof TastevinError)) throw error;
    throw new TastevinError(
      'INVALID_INPUT',
      `Column "${name}" cannot be written as ${slots.type}. ${messageOf(error)}`,
    );
  }
}
