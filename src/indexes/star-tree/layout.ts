// What a stored star-tree's parts are called, and what they hold.
import type { SqlType } from '../../base/types.ts';

export interface StarTreeFacts {
  /** In the order in which this segment's tree splits them. */
  readonly dimensions: readonly string[];
}

/** What each row of the tree holds of the segment's rows that it stands for. */
export interface Measure {
  readonly kind: 'count' | 'sum' | 'min' | 'max';
  readonly type: SqlType;
  /** Absent for the count of rows. */
  readonly column?: string;
  /** Set if the column has nulls and they are left out. Otherwise they count as the default value that they hold. */
  readonly skipsNulls?: boolean;
}

export const ROW_COUNT: Measure = { kind: 'count', type: 'LONG' };

export function measurePart({ kind, type, column = '*', skipsNulls }: Measure): string {
  return `${kind}-${type}${skipsNulls ? '-valid' : ''}-${column}`;
}

export function dimensionPart(column: string): string {
  return `dimension-${column}`;
}

/** An INT column with the fields of each node in turn. The root is node 0, and its children split dimension 0. */
export const NODES_PART = 'nodes';

/** A node's rows, which agree in all the dimensions that were split to reach it. */
export const START = 0;
export const END = 1;
/** The one row that stands for all of them. */
export const TOTAL = 2;
/** Its children for the values of the next dimension. A leaf has none. */
export const FIRST_CHILD = 3;
export const CHILD_END = 4;
/** Its child for all values of the next dimension together, or 0. */
export const STAR = 5;
export const NODE_FIELDS = 6;
