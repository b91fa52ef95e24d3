import type { Arena } from '../../kernels/arena.ts';
import { idLane, Lane, widthOf } from '../../kernels/lanes.ts';
import { idBytesFor, type Column } from '../../vector/column.ts';
import { BATCH_ROWS } from '../vectors/batch.ts';
import { importColumn, importEntries, importValidity } from '../vectors/columns.ts';
import { codedOf, flatOf, idsAt, listOf, type Flat, type Ids, type Vector } from '../vectors/vector.ts';
import { decodedCopy } from './decoded-copy.ts';

/** Copies a segment's column into the heap. If it has a dictionary, its nulls become one more entry, the last. */
export function importStored(column: Column, arena: Arena, scratch: Arena): Vector {
  const { type, length, ids, listOffsets } = column;
  if (!ids) return importColumn(column, arena);

  const batches = Math.ceil(length / BATCH_ROWS);
  const entries = importEntries(column, arena);
  if (listOffsets || !column.validity) {
    const all = importIds(column, arena);
    const coded = codedOf(all, { entries, isSorted: true, batches, decoded: decodedCopy(entries, all, arena) });
    return listOffsets ? listOf(type, length, arena.copyOf(listOffsets), importValidity(column, arena), coded) : coded;
  }
  const withNulls = pointNullsAt(entries.length, importIds(column, scratch), importValidity(column, scratch), arena);
  return codedOf(withNulls, { entries: withNullEntry(entries, arena), isSorted: true, batches });
}

export function importIds({ ids }: Column, arena: Arena): Ids {
  return idsAt(arena.copyOf(ids!), ids!.length, ids!.BYTES_PER_ELEMENT as Ids['bytes']);
}

/** The entries and a null. That takes no new block, since every block is padded by more than one entry. */
export function withNullEntry({ type, length, values, offsets }: Flat, arena: Arena): Flat {
  const valid = arena.filled(length + 1, 1);
  const { u8, i32 } = arena.heap;
  u8[valid + length] = 0;
  if (offsets) i32[(offsets >> 2) + length + 1] = i32[(offsets >> 2) + length];
  else u8.fill(0, values + length * widthOf(type), values + (length + 1) * widthOf(type));
  return flatOf(type, length + 1, values, valid, offsets);
}

/** A copy of the ids, wide enough for `nullId`, which those of the null rows become. */
export function pointNullsAt(nullId: number, ids: Ids, valid: number, arena: Arena): Ids {
  const { kernels } = arena;
  const bytes = idBytesFor(nullId + 1);
  const out = arena.allocate(ids.count * bytes);
  let source = ids.address;
  if (bytes > ids.bytes) {
    kernels.convert(idLane(ids.bytes), bytes === 2 ? Lane.U16 : Lane.I32, ids.address, 0, ids.count, out);
    source = out;
  }
  const constant = arena.copyOf(Int32Array.of(nullId));
  kernels.fill(constant, bytes, 16, constant);
  kernels.blend(bytes, valid, source, 1, constant, 0, ids.count, out);
  return idsAt(out, ids.count, bytes);
}
