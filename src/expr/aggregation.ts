import type { SqlType, Value } from '../base/types.ts';
import type { Expr } from './expression.ts';

/**
 * The aggregates that the executor knows. SQL's are bound to expressions over these: AVG is a sum over a count, and
 * FILTER is a CASE around the first argument. All of them skip rows whose first argument is null.
 */
export type Aggregation = Count | Sum | Extreme | DistinctCount | Reduction;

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

/** The argument has `type`, which is INT, LONG, TIMESTAMP, FLOAT, DOUBLE or BOOLEAN. Null over no values. */
export interface Extreme {
  readonly kind: 'min' | 'max';
  readonly type: SqlType;
  readonly args: readonly [Expr];
}

/** The exact number of different values of any scalar type. Never null. */
interface DistinctCount {
  readonly kind: 'distinctCount';
  readonly type: 'LONG';
  readonly args: readonly [Expr];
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
