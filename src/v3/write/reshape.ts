import { converterFor } from '../../base/convert.ts';
import { messageOf, TastevinError } from '../../base/errors.ts';
import { arrayOf, elementType, type Scalar } from '../../base/types.ts';
import { buildColumn } from '../../segment/build-column.ts';
import type { BuilderHeap } from '../../segment/builder-heap.ts';
import type { BuiltColumn, ColumnMeta } from '../../segment/metadata.ts';
import { Slots } from '../../segment/slots.ts';
import { entryCount, isValid, type Column } from '../../vector/column.ts';
import { columnFromValues, entriesToScalars } from '../../vector/values.ts';
import type { ColumnPlan } from './plan.ts';

/** Stands for a column that a segment lacks. */
export function constantColumn(plan: ColumnPlan, length: number, heap: BuilderHeap): BuiltColumn {
  const { name, type, isList, defaultValue, source } = plan;
  const data: Column = {
    ...columnFromValues(type, [defaultValue]),
    type: isList ? arrayOf(type) : type,
    length,
    ids: new Uint8Array(length),
    listOffsets: isList ? new Int32Array(length + 1).map((_, row) => row) : undefined,
    validity: source === 'null' ? new Uint8Array((length + 7) >> 3) : undefined,
  };
  return reshape(data, { name, nullCount: source === 'null' ? length : 0, isSorted: !isList }, plan, heap);
}

/** A stored column in the plan's type and encoding. The store may have a narrower type, or no dictionary. */
export function reshape(
  data: Column,
  facts: Omit<ColumnMeta, 'type' | 'buffers'>,
  plan: ColumnPlan,
  heap: BuilderHeap,
): BuiltColumn {
  const { name, type, isRaw, isList, defaultValue } = plan;
  if (elementType(data.type) === type && isRaw === !data.ids) return { ...facts, data };

  heap.reset();
  const options = { name, type, defaultValue, isRaw, keepsNulls: true, needsDictionary: !isRaw };
  const { column } = buildColumn(toSlots(data, plan, heap), options);
  if (!isList) return column;
  const { length, listOffsets, validity } = data;
  return { ...column, isSorted: false, data: { ...column.data, type: arrayOf(type), length, listOffsets, validity } };
}

/** One slot for each element. */
function toSlots(data: Column, plan: ColumnPlan, heap: BuilderHeap): Slots {
  const { ids, validity, listOffsets } = data;
  const count = ids?.length ?? data.length;
  const present = new Uint8Array(count).fill(1);
  if (validity) {
    for (let row = 0; row < data.length; row++) if (!isValid(validity, row)) present[listOffsets?.[row] ?? row] = 0;
  }
  const slots = new Slots(heap, plan.type, count);
  if (!copyEntries(data, slots)) convertEntries(data, present, slots, plan.name);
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
  else if (type === 'FLOAT' || type === 'DOUBLE') new Float64Array(heap.buffer, address, count).set(values);
  else {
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
