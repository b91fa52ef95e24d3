import { elementType, type SqlType } from '../base/types.ts';

export type FixedArray = Uint8Array | Int32Array | BigInt64Array | Float32Array | Float64Array;
export type IdArray = Uint8Array | Uint16Array | Uint32Array;

/**
 * A column in Arrow's layout, as plain data that can be stored, or transferred between workers. Read it from the
 * inside out: `values` and `offsets` hold entries, `ids` (if there) picks entries, `listOffsets` (if there) groups
 * the picks into rows, and `validity` marks the null rows.
 */
export interface Column {
  readonly type: SqlType;
  /** Rows. */
  readonly length: number;
  /** Fixed-width entries (a BOOLEAN is a byte, 0 or 1), or the bytes of variable-width ones (text is UTF-8). */
  readonly values: FixedArray;
  /** Variable-width types only: entry `i` is `values[offsets[i]..offsets[i + 1]]`, and `offsets[0]` is 0. */
  readonly offsets?: Int32Array;
  /** Makes the entries a dictionary. */
  readonly ids?: IdArray;
  /** Array types only: row `i` holds the elements `listOffsets[i]..listOffsets[i + 1]`. */
  readonly listOffsets?: Int32Array;
  /** One bit a row, lowest first, set where the row is not null. Absent when none is null. */
  readonly validity?: Uint8Array;
}

export const BUFFER_ROLES = ['values', 'offsets', 'ids', 'listOffsets', 'validity'] as const;
export type BufferRole = (typeof BUFFER_ROLES)[number];

export interface FixedArrayConstructor {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): FixedArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): FixedArray;
}

const FIXED_ARRAYS: Partial<Record<SqlType, FixedArrayConstructor>> = {
  INT: Int32Array,
  LONG: BigInt64Array,
  TIMESTAMP: BigInt64Array,
  FLOAT: Float32Array,
  DOUBLE: Float64Array,
  BOOLEAN: Uint8Array,
  UNKNOWN: Uint8Array,
};

/** The array class of a type's entries, or undefined if they vary in width. */
export function fixedArrayFor(type: SqlType): FixedArrayConstructor | undefined {
  return FIXED_ARRAYS[elementType(type)];
}

/** The narrowest ids that can address a dictionary. */
export function idBytesFor(cardinality: number): 1 | 2 | 4 {
  return cardinality <= 0x100 ? 1 : cardinality <= 0x1_0000 ? 2 : 4;
}

export const ID_ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array } as const;

export function entryCount({ values, offsets }: Column): number {
  return offsets ? offsets.length - 1 : values.length;
}

export function isValid(validity: Uint8Array | undefined, row: number): boolean {
  return !validity || (validity[row >> 3] & (1 << (row & 7))) !== 0;
}

/** The transfer list for posting columns that own their buffers. */
export function buffersOf(columns: readonly Column[]): ArrayBuffer[] {
  const arrays = columns.flatMap((column) => BUFFER_ROLES.flatMap((role) => column[role] ?? []));
  return [...new Set(arrays.map((array) => array.buffer as ArrayBuffer))];
}
