import { columnsIn, operandsOf, type Expr, type Operation } from '../../expr/expression.ts';
import type { FunctionRuntime } from '../../functions/runtime.ts';
import type { Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import type { Batch } from '../vectors/batch.ts';
import type { Vector } from '../vectors/vector.ts';

/** A compiled expression. Its result lives as long as the batch. */
export type Evaluator = (batch: Batch) => Vector;

export interface Environment {
  /** Holds constants, and whatever an evaluator keeps from batch to batch. */
  readonly arena: Arena;
  readonly functions: FunctionRuntime;
  /** Told how many rows each test of a condition had to look at. */
  readonly onRowsTested?: (count: number) => void;
}

/** Handed to the compilers of compound nodes, for their operands. */
export interface Compiler extends Environment {
  value(expr: Expr): Evaluator;
  /** For a BOOLEAN. Unless `keepsNulls`, a null may come out as false. */
  condition(expr: Expr, keepsNulls: boolean): Evaluator;
}

/** The column on which an expression's value alone depends, if there is just one. */
export function soleColumn(expr: Expr, functions: FunctionRuntime): number | undefined {
  const columns = columnsIn([expr]);
  return columns.size === 1 && isDeterministic(expr, functions) ? [...columns][0] : undefined;
}

export function isDeterministic(expr: Expr, functions: FunctionRuntime): boolean {
  if (expr.kind === 'call' && !functions.bodyOf(expr satisfies Operation).isDeterministic) return false;
  return operandsOf(expr).every((operand) => isDeterministic(operand, functions));
}

/** Whether it calls a function or works on text. */
export function isCostly(expr: Expr): boolean {
  const operands = operandsOf(expr);
  return expr.kind === 'call' || operands.some((operand) => widthOf(operand.type) === 0 || isCostly(operand));
}
