import type { SqlType } from '../../base/types.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import type { Expr } from '../../expr/expression.ts';
import type { ScanColumn, SortKey, Values } from '../../plan/plan.ts';
import type { ColumnMeta, SegmentMeta } from '../../segment/metadata.ts';
import type { Phase } from '../aggregate/accumulator.ts';

/** What one worker runs: a physical plan, as plain data. */
export type Step = ScanStep | Values | ReceiveStep | FilterStep | ProjectStep | AggregateStep | SortStep | LimitStep;

export type SegmentRef = Pick<SegmentMeta, 'id' | 'name' | 'rowCount'>;

export interface SegmentScan extends SegmentRef {
  /** Its place among the table's segments. */
  readonly position: number;
  /** The scan's columns that have to be read, by index; `stored` is absent if the segment lacks the column. */
  readonly reads: readonly { readonly index: number; readonly stored?: ColumnMeta }[];
  /** The indexes of the conditions that its bounds leave undecided. */
  readonly conditions: readonly number[];
}

/** A column that is read through a table-wide dictionary. */
export interface SharedColumn {
  readonly index: number;
  /** Names the dictionary within the query. */
  readonly sharedAs: number;
  /** The column in every segment of the table, whoever scans it. */
  readonly sources: readonly { readonly segment: SegmentRef; readonly stored: ColumnMeta }[];
}

export interface ScanStep {
  readonly kind: 'scan';
  readonly types: readonly SqlType[];
  readonly columns: readonly ScanColumn[];
  /** All must hold. */
  readonly conditions: readonly Expr[];
  /** This worker's. */
  readonly segments: readonly SegmentScan[];
  readonly shared: readonly SharedColumn[];
  /** How many columns the steps above read. */
  readonly projectedCount: number;
  /** Whether a LIMIT may end it before its last segment, so that reading ahead would be waste. */
  readonly mayEndEarly: boolean;
}

/** The output of an earlier stage: all of it if gathered, or this worker's partitions of it, one after another. */
export interface ReceiveStep {
  readonly kind: 'receive';
  readonly types: readonly SqlType[];
  readonly stage: number;
}

interface StepOverInput {
  /** Of the output. A partial aggregate's states may have others. */
  readonly types: readonly SqlType[];
  readonly input: Step;
}

export interface FilterStep extends StepOverInput {
  readonly kind: 'filter';
  readonly predicate: Expr;
}

export interface ProjectStep extends StepOverInput {
  readonly kind: 'project';
  readonly expressions: readonly Expr[];
}

/** In the final phase, each partition of the input is a table of its own. */
export interface AggregateStep extends StepOverInput {
  readonly kind: 'aggregate';
  readonly phase: Phase;
  readonly keys: readonly Expr[];
  readonly aggregations: readonly Aggregation[];
  /** A guess at the rows that one table takes. */
  readonly expectedRows: number;
  /** A bound on the groups. */
  readonly mostGroups: number;
}

export interface SortStep extends StepOverInput {
  readonly kind: 'sort';
  readonly keys: readonly SortKey[];
  /** How many of the first rows are wanted. */
  readonly limit: number;
}

export interface LimitStep extends StepOverInput {
  readonly kind: 'limit';
  readonly offset: number;
  readonly count: number;
}

/** Sends each row to the partition of its first `keyCount` columns. Worker `w` gets the `w`th run of partitions. */
export interface Shuffle {
  readonly keyCount: number;
  readonly partitionsPerWorker: number;
}

/** Part of a query that runs to its end before the next part starts. */
export interface Stage {
  /** The step for each worker that takes part, or a single one for the coordinator. */
  readonly steps: readonly Step[];
  readonly isLocal: boolean;
  /** Without it the output is gathered. */
  readonly shuffle?: Shuffle;
}
