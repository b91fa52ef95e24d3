import type { PartMeta } from '../../segment/metadata.ts';

/** A set of a segment's rows, as plain data that a worker works out from indexes. */
export type Lookup = IndexLookup | NonNullRows | Combination | Complement;

export interface IndexLookup {
  readonly kind: 'index';
  /** The name of the index's kind. */
  readonly index: string;
  readonly lookup: unknown;
  /** Each lists only the buffers to read. */
  readonly parts: Readonly<Record<string, PartMeta>>;
}

interface NonNullRows {
  readonly kind: 'nonNull';
  readonly column: PartMeta;
}

interface Combination {
  readonly kind: 'and' | 'or';
  readonly args: readonly Lookup[];
}

interface Complement {
  readonly kind: 'not';
  readonly args: readonly [Lookup];
}

/** What a worker asks of one segment's indexes before it reads any column. */
export interface SegmentLookups {
  /** Of indexes that give all rows or none. If it is empty, the segment counts as pruned. */
  readonly probe?: Lookup;
  /** The rows to scan. Default: all. */
  readonly rows?: Lookup;
}

export const NOTHING: Lookup = { kind: 'or', args: [] };

export function combine(kind: Combination['kind'], lookups: readonly Lookup[]): Lookup {
  if (kind === 'and' && lookups.includes(NOTHING)) return NOTHING;
  const args = lookups.filter((lookup) => lookup !== NOTHING);
  return args.length === 1 ? args[0] : kind === 'or' && args.length === 0 ? NOTHING : { kind, args };
}
