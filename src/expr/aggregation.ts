import type { SqlType, Value } from '../base/types.ts';
import { fingerprint, type Expr } from './expression.ts';

/**
 * The aggregates that the executor knows. SQL's are bound to expressions over these: AVG is a sum over a count, and
 * FILTER is a CASE around the first argument. All of them skip rows whose first argument is null.
 */
export type Aggregation =
  Count | Sum | Extreme | DistinctCount | Moments | Percentile | ValueAt | OfElements | Reduction;

/** With no argument it counts rows. Never null. */
export interface Count {
  readonly kind: 'count';
  readonly type: 'LONG';
  readonly args: readonly [] | readonly [Expr];
}

/** The argument has `type`. A LONG sum is exact, and an error if it overflows. Null over no values. */
export interface Sum {
  readonly kind: 'sum';
  readonly type: 'LONG' | 'DOUBLE';
  readonly args: readonly [Expr];
}

/** The argument has `type`, which is any scalar one but BIG_DECIMAL. Null over no values. */
export interface Extreme {
  readonly kind: 'min' | 'max';
  readonly type: SqlType;
  readonly args: readonly [Expr];
}

/** The exact number of different values of any scalar type. Never null. */
interface DistinctCount {
  readonly kind: 'distinctCount';
  readonly type: 'LONG';
  /** The executor moves a column's FILTER to a second argument, since a CASE would hide the column's ids. */
  readonly args: readonly [Expr] | readonly [value: Expr, filter: Expr];
}

/**
 * Of one DOUBLE for a variance, else of the rows where neither of two is null. Null over no values, for a sample of
 * one, and for a correlation with a constant.
 */
export interface Moments {
  readonly kind: 'variance' | 'covariance' | 'correlation';
  readonly type: 'DOUBLE';
  readonly args: readonly Expr[];
  readonly isSample: boolean;
}

/** The argument has `type`, which has a fixed width. Null over no values. */
export interface Percentile {
  readonly kind: 'percentile';
  readonly type: SqlType;
  readonly args: readonly [Expr];
  readonly percent: number;
  /**
   * The first value past that percent of them, the first that reaches it or, for a DOUBLE, the point that far from the
   * first value to the last.
   */
  readonly rule: 'past' | 'reaching' | 'interpolated';
}

/**
 * A scalar in the row with the least or greatest key, which has a fixed width, of those where neither is null. Ties go
 * to the least or greatest value (text by its UTF-8), so the order of the rows does not matter. Null over no such rows.
 */
export interface ValueAt {
  readonly kind: 'valueAt';
  readonly type: SqlType;
  readonly args: readonly [value: Expr, key: Expr];
  readonly extreme: Extreme['kind'];
}

/** An aggregation of the elements of arrays. In `each`, column 0 is the element, and a null one must be skipped. */
export interface OfElements {
  readonly kind: 'elements';
  readonly type: SqlType;
  readonly args: readonly [Expr];
  readonly each: Aggregation;
}

/** Any other aggregate: a `Reducer` of the registry. */
export interface Reduction {
  readonly kind: 'reduce';
  readonly type: SqlType;
  readonly name: string;
  readonly args: readonly Expr[];
  /** Constant settings, such as a percentile's rank. */
  readonly parameters: readonly Value[];
}

/** Whether its state holds values that it has met, so that merging states is as much work as making them. */
export function keepsValues(aggregation: Aggregation): boolean {
  if (aggregation.kind === 'elements') return keepsValues(aggregation.each);
  return aggregation.kind === 'distinctCount' || aggregation.kind === 'percentile';
}

/** Its arguments that are best read as table-wide ids. */
export function argumentsByIds({ kind, type, args }: Aggregation, hasKeys: boolean): readonly Expr[] {
  const comparesText = (kind === 'min' || kind === 'max') && type === 'STRING' && hasKeys;
  return kind === 'distinctCount' || comparesText ? args.slice(0, 1) : [];
}

/** For each, the first one whose state serves it: percentiles of one argument gather its values once. */
export function stateOwners(aggregations: readonly Aggregation[]): number[] {
  const firsts = new Map<string, number>();
  return aggregations.map(({ kind, args }, index) => {
    if (kind !== 'percentile') return index;
    const name = fingerprint(args);
    if (!firsts.has(name)) firsts.set(name, index);
    return firsts.get(name)!;
  });
}
