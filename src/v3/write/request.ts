import type { Schema } from '../../model/schema.ts';
import type { TableConfig } from '../../model/table-config.ts';
import type { SegmentMeta } from '../../segment/metadata.ts';

/** The table that segments are written for, which may be a corrected form of the one that holds them. */
export interface ExportTarget {
  readonly schema: Schema;
  readonly config: TableConfig;
  /** For each renamed column, from its name in `schema` to the name under which it is stored. */
  readonly storedNames?: ReadonlyMap<string, string>;
}

export interface ExportRequest extends ExportTarget {
  /** Each tarball takes the `name` that is given here. */
  readonly segments: readonly SegmentMeta[];
  /** Those of `partCounts`, where `segments` are only some of a table's. */
  readonly partCounts?: ReadonlyMap<string, number>;
  readonly signal?: AbortSignal;
}

/** A segment as Pinot's v3 `.tar.gz`. */
export interface Tarball {
  /** The segment's name, with no extension. */
  readonly name: string;
  readonly blob: Blob;
  /** An unsigned 32-bit integer, which the cluster will report for the segment. */
  readonly crc: number;
  readonly rowCount: number;
}
