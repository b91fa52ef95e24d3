import type { SqlType, Value } from '../../base/types.ts';
import type { Arena } from '../../kernels/arena.ts';
import { buffersOf, type Column } from '../../vector/column.ts';
import { constantOf, exportColumn, importColumn } from '../vectors/columns.ts';
import { codedOf, idsAt, isShared, type Dictionary, type Ids, type Vector } from '../vectors/vector.ts';

/** A vector between workers. Only among query workers may it be other than a column. */
export type Packed =
  | Column
  | { readonly type: SqlType; readonly constant: Value }
  | { readonly sharedAs: number; readonly idBytes: Ids['bytes']; readonly sharedIds: Uint8Array };

/** Rows on their way from one stage to the next. */
export interface Parcel {
  /** Gathered parcels are put in this order, which keeps a table's rows in theirs. */
  readonly position: number;
  /** Where each of the receiver's partitions starts, and where the last ends. */
  readonly bounds: readonly number[];
  readonly columns: readonly Packed[];
}

/** A parcel that is in the heap, in memory of its own. */
export interface ResidentParcel {
  readonly bounds: readonly number[];
  readonly vectors: readonly Vector[];
  readonly arena: Arena;
}

export function pack(vector: Vector, scratch: Arena): Packed {
  if (vector.kind === 'constant') return { type: vector.type, constant: vector.value };
  if (!isShared(vector)) return exportColumn(vector, scratch);
  const { address, bytes, count } = vector.ids;
  const sharedIds = scratch.heap.u8.slice(address, address + count * bytes);
  return { sharedAs: vector.dictionary.sharedAs!, idBytes: bytes, sharedIds };
}

export function unpack(
  parcel: Parcel,
  dictionaries: ReadonlyMap<number, { readonly dictionary: Dictionary }>,
  arena: Arena,
): ResidentParcel {
  const length = parcel.bounds.at(-1)!;
  const vectors = parcel.columns.map((packed): Vector => {
    if ('constant' in packed) return constantOf(packed.type, packed.constant, length, arena);
    if (!('sharedAs' in packed)) return importColumn(packed, arena);
    return codedOf(
      idsAt(arena.copyOf(packed.sharedIds), length, packed.idBytes),
      dictionaries.get(packed.sharedAs)!.dictionary,
    );
  });
  return { bounds: parcel.bounds, vectors, arena };
}

export function transferablesOf(parcels: readonly Parcel[]): ArrayBuffer[] {
  return parcels.flatMap(({ columns }) =>
    columns.flatMap((packed) => {
      if ('constant' in packed) return [];
      return 'sharedAs' in packed ? [packed.sharedIds.buffer as ArrayBuffer] : buffersOf([packed]);
    }),
  );
}
