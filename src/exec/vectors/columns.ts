import { elementType, type SqlType, type Value } from '../../base/types.ts';
import type { Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { entryCount, fixedArrayFor, type Column } from '../../vector/column.ts';
import { columnFromValues, columnToValues } from '../../vector/values.ts';
import { flatten, slice, spanOf, widen } from './take.ts';
import { flatOf, listOf, type Constant, type Flat, type Ids, type Plain, type Vector } from './vector.ts';

/** Copies a column that has no dictionary into the heap. */
export function importColumn(column: Column, arena: Arena): Plain {
  const { type, length, listOffsets } = column;
  const valid = importValidity(column, arena);
  const entries = importEntries(column, arena);
  if (listOffsets) return listOf(type, length, arena.copyOf(listOffsets), valid, entries);
  return flatOf(type, length, entries.values, valid, entries.offsets);
}

export function importEntries(column: Column, arena: Arena): Flat {
  const offsets = column.offsets ? arena.copyOf(column.offsets) : 0;
  return flatOf(elementType(column.type), entryCount(column), arena.copyOf(column.values), 0, offsets);
}

export function importValidity({ validity, length }: Column, arena: Arena): number {
  if (!validity) return 0;
  const valid = arena.allocate(length);
  const bits = arena.copyOf(validity);
  arena.kernels.unpackBits(bits, length, valid);
  arena.release(bits);
  return valid;
}

/** Copies a vector out of the heap, decoding any dictionary. */
export function exportColumn(vector: Vector, arena: Arena): Column {
  const { type, length, values, offsets, listOffsets, validity } = viewColumn(vector, arena);
  return {
    type,
    length,
    values: values.slice(),
    offsets: offsets?.slice(),
    listOffsets: listOffsets?.slice(),
    validity: validity?.slice(),
  };
}

export function readValues(vector: Vector, arena: Arena): Value[] {
  if (vector.kind === 'constant') return new Array<Value>(vector.length).fill(vector.value);
  return columnToValues(viewColumn(vector, arena));
}

export function readValue(vector: Vector, row: number, arena: Arena): Value {
  return readValues(slice(vector, row, 1), arena)[0];
}

export function readIds(ids: Ids, arena: Arena): Int32Array {
  const first = widen(ids, arena) >> 2;
  return arena.heap.i32.slice(first, first + ids.count);
}

export function writeValues(type: SqlType, values: readonly Value[], arena: Arena): Plain {
  return importColumn(columnFromValues(type, values), arena);
}

export function constantOf(type: SqlType, value: Value, length: number, arena: Arena): Constant {
  const entry = writeValues(type, [value], arena);
  // The repeats fit in the block's padding.
  if (entry.kind === 'flat' && !entry.offsets) {
    arena.kernels.fill(entry.values, widthOf(type), 128 / widthOf(type), entry.values);
  }
  return { kind: 'constant', type, length, value, entry };
}

/** A column whose arrays are views of the heap, good until the next allocation. */
function viewColumn(vector: Vector, arena: Arena): Column {
  const rows = flatten(vector, arena);
  const { type, length } = rows;
  let entries = rows as Flat;
  let listOffsets = 0;
  if (rows.kind === 'list') {
    const [start, end] = spanOf(rows, arena);
    entries = flatten(slice(rows.elements, start, end - start), arena) as Flat;
    listOffsets = offsetsFromZero(rows, arena);
  }
  const offsets = entries.offsets && offsetsFromZero(entries, arena);
  let bits = 0;
  if (rows.valid && arena.kernels.countMask(rows.valid, length) < length) {
    bits = arena.allocate(Math.ceil(length / 8));
    arena.kernels.packBits(rows.valid, length, bits);
  }

  const { buffer } = arena.heap.u8;
  const [start, end] = offsets ? spanOf(entries, arena) : [0, entries.length];
  return {
    type,
    length,
    values: new (fixedArrayFor(type) ?? Uint8Array)(buffer, entries.values + start, end - start),
    offsets: offsets ? new Int32Array(buffer, offsets, entries.length + 1) : undefined,
    listOffsets: listOffsets ? new Int32Array(buffer, listOffsets, length + 1) : undefined,
    validity: bits ? new Uint8Array(buffer, bits, Math.ceil(length / 8)) : undefined,
  };
}

function offsetsFromZero(vector: Plain, arena: Arena): number {
  const [start] = spanOf(vector, arena);
  if (start === 0) return vector.offsets;
  const out = arena.allocate((vector.length + 1) * 4);
  arena.kernels.shiftIndexes(vector.offsets, vector.length + 1, -start, out);
  return out;
}
