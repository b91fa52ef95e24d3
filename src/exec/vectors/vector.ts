import type { SqlType, Value } from '../../base/types.ts';

/**
 * A run of values inside the Wasm heap. Its numbers are addresses, owned by some arena; a vector is never changed.
 * `valid` is a byte a row, 1 where the row is not null, or the address 0 when none is.
 */
export type Vector = Flat | List | Coded | Constant;
export type Plain = Flat | List;

export interface Flat {
  readonly kind: 'flat';
  readonly type: SqlType;
  readonly length: number;
  readonly values: number;
  /** 0 for a fixed-width type. The first offset need not be 0. */
  readonly offsets: number;
  readonly valid: number;
}

export interface List {
  readonly kind: 'list';
  readonly type: SqlType;
  readonly length: number;
  readonly offsets: number;
  readonly valid: number;
  readonly elements: Vector;
}

/** Ids into a dictionary. A null row points at a null entry. */
export interface Coded {
  readonly kind: 'coded';
  readonly type: SqlType;
  readonly length: number;
  readonly ids: Ids;
  readonly dictionary: Dictionary;
}

export interface Constant {
  readonly kind: 'constant';
  readonly type: SqlType;
  readonly length: number;
  readonly value: Value;
  /** The value as one row; a fixed-width one is repeated, as kernels want their constants. */
  readonly entry: Plain;
}

/** Unsigned indexes: into a dictionary, or the rows of a vector, or the groups of an aggregate. */
export interface Ids {
  readonly address: number;
  readonly bytes: 1 | 2 | 4;
  readonly count: number;
}

export interface Dictionary {
  /** A null BOOLEAN entry holds false. */
  readonly entries: Plain;
  /** Whether the entries ascend, each once. If `entries.valid` is set, the last one is then the only null. */
  readonly isSorted: boolean;
  /** About how many batches will use it. */
  readonly batches: number;
  /**
   * Set on a table-wide dictionary, which is the same in every worker, so that its ids can stand for values between
   * them. A column has it in every batch or in none.
   */
  readonly sharedAs?: number;
  /** The values of some ids, if they are a run of a cached column's own and it has them decoded. */
  readonly decoded?: (ids: Ids) => Flat | undefined;
}

export function flatOf(type: SqlType, length: number, values: number, valid: number = 0, offsets: number = 0): Flat {
  return { kind: 'flat', type, length, values, offsets, valid };
}

export function listOf(type: SqlType, length: number, offsets: number, valid: number, elements: Vector): List {
  return { kind: 'list', type, length, offsets, valid, elements };
}

export function codedOf(ids: Ids, dictionary: Dictionary): Coded {
  return { kind: 'coded', type: dictionary.entries.type, length: ids.count, ids, dictionary };
}

export function repeat({ type, value, entry }: Constant, length: number): Constant {
  return { kind: 'constant', type, length, value, entry };
}

export function idsAt(address: number, count: number, bytes: Ids['bytes'] = 4): Ids {
  return { address, bytes, count };
}

export function isShared(vector: Vector): vector is Coded {
  return vector.kind === 'coded' && vector.dictionary.sharedAs !== undefined;
}

const PRIVATE_COPIES = new WeakMap<Dictionary, Dictionary>();

/** For a column that will mix with rows from elsewhere, which its table-wide dictionary does not cover. */
export function unshared(vector: Vector): Vector {
  if (!isShared(vector)) return vector;
  const { dictionary } = vector;
  if (!PRIVATE_COPIES.has(dictionary)) PRIVATE_COPIES.set(dictionary, { ...dictionary, sharedAs: undefined });
  return codedOf(vector.ids, PRIVATE_COPIES.get(dictionary)!);
}

/** Whether doing something once for each dictionary entry is less work than doing it for each row. */
export function favoursEntries({ length, dictionary }: Coded): boolean {
  return dictionary.entries.length <= length * dictionary.batches;
}
