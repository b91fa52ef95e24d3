import type { SqlType } from '../base/types.ts';
import type { Aggregation } from './aggregation.ts';
import type { Expr } from './expression.ts';

/** The window functions that the executor knows. SQL's others, such as NTILE, are bound to expressions over these. */
export type WindowFunction = Ranking | Pick | (Aggregation & { readonly frame: Frame });

/** Counted from 1 in each partition. */
export interface Ranking {
  readonly kind: 'rowNumber' | 'rank' | 'denseRank';
  readonly type: 'LONG';
  readonly args: readonly [];
}

/** The argument in one row of the frame, or null if there is no such row: FIRST_VALUE, LAG and their kin. */
export interface Pick {
  readonly kind: 'pick';
  readonly type: SqlType;
  readonly args: readonly [Expr];
  readonly frame: Frame;
  /** 1 is the frame's first row and -1 its last. */
  readonly position: number;
  /** Whether rows whose argument is null are passed over. */
  readonly ignoresNulls: boolean;
}

/** The rows of a partition from `start` to `end`, both included. It is empty if `end` comes first. */
export interface Frame {
  readonly start: FrameBound;
  readonly end: FrameBound;
}

export type FrameBound =
  | { readonly kind: 'unbounded' }
  /** RANGE's CURRENT ROW: the first or last of the rows that tie with this one. */
  | { readonly kind: 'peers' }
  /** This many rows after the current one; before it if negative. */
  | { readonly kind: 'rows'; readonly offset: number }
  /**
   * The first or last row whose one sort key lies within `limit`, which is that key plus a constant and has its
   * fixed-width type. For a row whose key is null it is `peers`.
   */
  | { readonly kind: 'value'; readonly limit: Expr };

/** The expressions that a function computes from its input. */
export function inputsOfWindowFunction(call: WindowFunction): Expr[] {
  const bounds = 'frame' in call ? [call.frame.start, call.frame.end] : [];
  return [...call.args, ...bounds.flatMap((bound) => (bound.kind === 'value' ? [bound.limit] : []))];
}

export function mapWindowFunction(call: WindowFunction, map: (expr: Expr) => Expr): WindowFunction {
  if (!('frame' in call)) return call;
  const [start, end] = [call.frame.start, call.frame.end].map((bound) =>
    bound.kind === 'value' ? { ...bound, limit: map(bound.limit) } : bound,
  );
  return { ...call, args: call.args.map(map), frame: { start, end } } as WindowFunction;
}

export const WHOLE_PARTITION: Frame = { start: { kind: 'unbounded' }, end: { kind: 'unbounded' } };
export const ROW_NUMBER: Ranking = { kind: 'rowNumber', type: 'LONG', args: [] };
