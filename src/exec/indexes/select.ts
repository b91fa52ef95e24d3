import { kindNamed, loadKinds } from '../../indexes/kinds.ts';
import type { Arena } from '../../kernels/arena.ts';
import type { PartMeta } from '../../segment/metadata.ts';
import { BUFFER_ROLES, type Column, type FixedArrayConstructor } from '../../vector/column.ts';
import type { SegmentColumns } from '../cache/segment-columns.ts';
import type { SegmentScan } from '../planning/steps.ts';
import type { Batch } from '../vectors/batch.ts';
import { importValidity } from '../vectors/columns.ts';
import type { Vector } from '../vectors/vector.ts';
import type { IndexLookup, Lookup, SegmentLookups } from './lookup.ts';
import { isEmpty, NO_ROW, RowSets, type RowSet } from './row-set.ts';

/** The rows of a segment that its indexes leave to scan. */
export interface Selection {
  readonly isEmpty: boolean;
  batches(vectors: readonly Vector[], scratch: Arena): Iterable<Batch>;
}

/** A column in the heap. It gives views, which are good until the next allocation. */
type HeldColumn = () => Column;

/** Undefined if the segment is ruled out. The rows, and the indexes they came from, stay until `holder` is reset. */
export async function selectRows(
  segment: SegmentScan,
  { probe, rows }: SegmentLookups,
  holder: Arena,
  columns: SegmentColumns,
): Promise<Selection | undefined> {
  const { id, name, rowCount, position } = segment;
  const sets = new RowSets(rowCount, holder);
  const hold = <T>(part: PartMeta, form: string, keep: (column: Column, arena: Arena) => T): Promise<T> =>
    columns.buffers({ id, name, rowCount: part.rowCount }, part, form, holder, keep);

  async function fromIndex({ index, lookup, parts }: IndexLookup): Promise<RowSet> {
    if (!kindNamed(index)) await loadKinds([index]);
    const held: [string, HeldColumn][] = [];
    for (const key in parts) held.push([key, await hold(parts[key], Object.keys(parts[key].buffers).join(), copyIn)]);
    const open = { rowCount, parts: {} as Record<string, Column> };
    for (const [key, view] of held) open.parts[key] = view();
    const kind = kindNamed(index);
    if (kind.rows) return sets.adopt(kind.rows(lookup, open));
    return kind.rulesOut!(lookup, open) ? NO_ROW : sets.all;
  }

  async function evaluate(lookup: Lookup): Promise<RowSet> {
    if (lookup.kind === 'index') return fromIndex(lookup);
    if (lookup.kind === 'nonNull') return { form: 'mask', address: await hold(lookup.column, 'mask', importValidity) };
    if (lookup.kind === 'not') return sets.not(await evaluate(lookup.args[0]));
    let set = lookup.kind === 'and' ? sets.all : NO_ROW;
    for (const arg of lookup.args) {
      if (lookup.kind === 'or') set = sets.or(set, await evaluate(arg));
      else if (!isEmpty(set)) set = sets.and(set, await evaluate(arg));
    }
    return set;
  }

  if (probe && isEmpty(await evaluate(probe))) return undefined;
  const set = rows ? await evaluate(rows) : sets.all;
  return { isEmpty: isEmpty(set), batches: (vectors, scratch) => sets.batches(set, vectors, scratch, position) };
}

function copyIn(column: Column, arena: Arena): HeldColumn {
  const { type, length } = column;
  const places = BUFFER_ROLES.flatMap((role) => {
    const array = column[role];
    return array
      ? [[role, array.constructor as FixedArrayConstructor, arena.copyOf(array), array.length] as const]
      : [];
  });
  return viewer({ type, length }, places, arena);
}

/** Apart from `copyIn`, so that the closure does not keep the arrays that were copied. */
function viewer(
  shape: Pick<Column, 'type' | 'length'>,
  places: readonly (readonly [role: string, Array: FixedArrayConstructor, address: number, count: number])[],
  { heap }: Arena,
): HeldColumn {
  let viewed: Uint8Array | undefined;
  let column: Column;
  return () => {
    if (viewed !== heap.u8) {
      const { buffer } = (viewed = heap.u8);
      const arrays = places.map(([role, Array, address, count]) => [role, new Array(buffer, address, count)]);
      column = { ...shape, ...Object.fromEntries(arrays) } as Column;
    }
    return column;
  };
}
