import { elementType } from '../../base/types.ts';
import type { Arena } from '../../kernels/arena.ts';
import { constantOf } from './columns.ts';
import { nullUnless } from './masks.ts';
import { flatten, spanOf, take } from './take.ts';
import { idsAt, type Ids, type List, type Vector } from './vector.ts';

/** Each element of some arrays, with the row that it is from. An array that is null or empty gives one null. */
export function unnest(arrays: Vector, arena: Arena): { rows: Ids; elements: Vector; isElement: number } {
  const list = flatten(arrays, arena) as List;
  const [start, end] = spanOf(list, arena);
  const most = end - start + list.length;
  const [rows, indexes, mask] = [arena.allocate(most * 4), arena.allocate(most * 4), arena.allocate(most)];
  const count = arena.kernels.unnest(list.offsets, list.valid, list.length, rows, indexes, mask);
  const present = arena.kernels.countMask(mask, count);

  let elements: Vector;
  if (present === 0) elements = constantOf(elementType(list.type), null, count, arena);
  else elements = take(list.elements, idsAt(indexes, count), arena);
  if (present > 0 && present < count) elements = nullUnless(mask, elements, arena);
  return { rows: idsAt(rows, count), elements, isElement: mask };
}
