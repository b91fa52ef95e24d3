import { comparatorFor } from '../base/compare.ts';
import type { Scalar, SqlType } from '../base/types.ts';
import type { TableConfig } from './table-config.ts';

export interface TimeBounds {
  readonly min?: Scalar;
  readonly max?: Scalar;
}

/** As much of a segment's metadata as its name depends on. */
export interface BoundedColumns {
  readonly columns: readonly (TimeBounds & { readonly name: string; readonly type: SqlType })[];
}

export interface SegmentNameParts extends TimeBounds {
  /** With its type suffix in a job's names, and without it in those of `/ingestFromFile`. */
  readonly table: string;
  readonly postfix?: string;
  readonly sequence?: number;
}

/** Pinot's `simple` name, `<table>_<min>_<max>_<postfix>_<sequence>`, less the parts that are absent. */
export function simpleSegmentName({ table, min, max, postfix, sequence }: SegmentNameParts): string {
  return [table, min, max, postfix, sequence].filter((part) => part !== undefined).join('_');
}

/** The least and greatest value of the table's time column over some segments; neither, if it has none. */
export function timeBounds(config: TableConfig, segments: readonly BoundedColumns[]): TimeBounds {
  const { timeColumnName } = config.segmentsConfig;
  const columns = segments.flatMap((segment) => segment.columns.filter(({ name }) => name === timeColumnName));
  const bounds = columns.flatMap(({ min, max }) => (min === undefined || max === undefined ? [] : [min, max]));
  if (bounds.length === 0) return {};
  bounds.sort(comparatorFor(columns[0].type));
  return { min: bounds[0], max: bounds.at(-1) };
}
