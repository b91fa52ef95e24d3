import type { SqlType, Value } from '../base/types.ts';
import type { Aggregation } from '../expr/aggregation.ts';
import type { Expr } from '../expr/expression.ts';

/** A logical plan, as plain data. Expressions name the columns of their node's input by position. */
export type Plan = Scan | Values | Filter | Project | Aggregate | Sort | Limit;

export interface ScanColumn {
  readonly name: string;
  /** The schema's type. A segment that stores a narrower one is converted as it is read. */
  readonly type: SqlType;
  /** If false, a null row reads as the default null value that is stored in it, as with Pinot's null handling off. */
  readonly seesNulls: boolean;
  /** The value of every row of a segment that was built before the column was added. */
  readonly missingValue: Value;
}

export interface Scan {
  readonly kind: 'scan';
  /** As the catalog spells it. It has a type suffix only if it means one half of a hybrid table. */
  readonly table: string;
  /** May be empty, as for COUNT(*). A column may stand twice, with and without nulls. */
  readonly columns: readonly ScanColumn[];
}

/** Literal rows. A query without FROM reads one row of no columns. */
export interface Values {
  readonly kind: 'values';
  readonly types: readonly SqlType[];
  readonly rows: readonly (readonly Value[])[];
}

export interface Filter {
  readonly kind: 'filter';
  readonly input: Plan;
  readonly predicate: Expr;
}

export interface Project {
  readonly kind: 'project';
  readonly input: Plan;
  readonly expressions: readonly Expr[];
}

/**
 * Outputs the keys, then the aggregations. With no keys it gives exactly one row; with no aggregations it is DISTINCT.
 * As in Pinot, a key that is an array puts its row in one group for each element, and outputs the element.
 */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly input: Plan;
  readonly keys: readonly Expr[];
  readonly aggregations: readonly Aggregation[];
}

export interface SortKey {
  /** A column of the input, of a scalar type. */
  readonly index: number;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** Its order lasts through the Project, Filter and Limit nodes above it. */
export interface Sort {
  readonly kind: 'sort';
  readonly input: Plan;
  readonly keys: readonly SortKey[];
}

/** Directly above a Sort, it runs as a top-N. */
export interface Limit {
  readonly kind: 'limit';
  readonly input: Plan;
  readonly offset: number;
  /** Infinity for an OFFSET alone. */
  readonly count: number;
}
