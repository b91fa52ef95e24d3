import type { Arena } from '../../kernels/arena.ts';
import { idLane, Lane, widthOf } from '../../kernels/lanes.ts';
import { codedOf, flatOf, idsAt, listOf, repeat, type Ids, type Plain, type Vector } from './vector.ts';

/** The chosen rows of a vector, in the order of `rows`. */
export function take(vector: Plain, rows: Ids, arena: Arena): Plain;
export function take(vector: Vector, rows: Ids, arena: Arena): Vector;
export function take(vector: Vector, rows: Ids, arena: Arena): Vector {
  const { type } = vector;
  const { count } = rows;
  if (vector.kind === 'constant') return repeat(vector, count);
  if (vector.kind === 'coded') return codedOf(takeIds(vector.ids, rows, arena), vector.dictionary);

  const valid = vector.valid && gather(vector.valid, 1, rows, arena);
  if (vector.kind === 'flat' && !vector.offsets) {
    return flatOf(type, count, gather(vector.values, widthOf(type), rows, arena), valid);
  }

  const wide = widen(rows, arena);
  const offsets = arena.allocate((count + 1) * 4);
  const total = arena.kernels.gatherOffsets(vector.offsets, wide, count, offsets);
  if (vector.kind === 'flat') {
    const bytes = arena.allocate(total);
    arena.kernels.gatherBytes(vector.offsets, vector.values, wide, count, bytes);
    return flatOf(type, count, bytes, valid, offsets);
  }
  const elements = arena.allocate(total * 4);
  arena.kernels.gatherElements(vector.offsets, wide, count, elements);
  return listOf(type, count, offsets, valid, take(vector.elements, idsAt(elements, total), arena));
}

export function gather(values: number, width: number, rows: Ids, arena: Arena): number {
  const out = arena.allocate(rows.count * width);
  arena.kernels.gather(values, width, rows.address, rows.bytes, rows.count, out);
  return out;
}

export function takeIds(ids: Ids, rows: Ids, arena: Arena): Ids {
  return idsAt(gather(ids.address, ids.bytes, rows, arena), rows.count, ids.bytes);
}

/** The address of the same ids at 32 bits. */
export function widen({ address, bytes, count }: Ids, arena: Arena): number {
  if (bytes === 4) return address;
  const out = arena.allocate(count * 4);
  arena.kernels.convert(idLane(bytes), Lane.I32, address, 0, count, out);
  return out;
}

/** Each of some 32-bit ids plus a number. */
export function shifted({ address, count }: Ids, by: number, arena: Arena): Ids {
  const out = arena.allocate(count * 4);
  arena.kernels.shiftIndexes(address, count, by, out);
  return idsAt(out, count);
}

export function sequence(first: number, count: number, arena: Arena): Ids {
  const out = arena.allocate(count * 4);
  arena.kernels.sequence(first, count, out);
  return idsAt(out, count);
}

/** A run of a vector's rows. Nothing is copied. */
export function slice(vector: Vector, start: number, length: number): Vector {
  if (vector.kind === 'constant') return repeat(vector, length);
  if (vector.kind === 'coded') {
    const { address, bytes } = vector.ids;
    return codedOf(idsAt(address + start * bytes, length, bytes), vector.dictionary);
  }
  const { type } = vector;
  const valid = vector.valid && vector.valid + start;
  const offsets = vector.offsets && vector.offsets + start * 4;
  if (vector.kind === 'list') return listOf(type, length, offsets, valid, vector.elements);
  return flatOf(type, length, vector.values + start * widthOf(type), valid, offsets);
}

/** Each row's own value, with no dictionary or constant in between. */
export function flatten(vector: Vector, arena: Arena): Plain {
  if (vector.kind === 'coded') {
    const { dictionary, ids } = vector;
    return dictionary.decoded?.(ids) ?? take(dictionary.entries, ids, arena);
  }
  if (vector.kind !== 'constant') return vector;

  const { type, length, entry } = vector;
  if (entry.kind === 'list' || entry.offsets) return take(entry, idsAt(arena.filled(length * 4, 0), length), arena);
  const values = arena.allocate(length * widthOf(type));
  arena.kernels.fill(entry.values, widthOf(type), length, values);
  return flatOf(type, length, values, entry.valid && arena.filled(length, 0));
}

/** Where the bytes or elements of a vector's rows start and end. */
export function spanOf({ offsets, length }: Plain, arena: Arena): [start: number, end: number] {
  return [arena.heap.i32[offsets >> 2], arena.heap.i32[(offsets >> 2) + length]];
}
