import type { Arena } from '../../kernels/arena.ts';
import { maskAnd, toValid, type Mask } from '../vectors/masks.ts';
import { flatten } from '../vectors/take.ts';
import type { Flat, Vector } from '../vectors/vector.ts';

/** Gives undefined for a batch that it cannot do. No argument is a null constant, unless the operation sees nulls. */
export type KernelOperation = (args: readonly Vector[], length: number, arena: Arena) => Vector | undefined;

/** A scalar vector as kernels take it: with a `step` of 0 it is a constant. */
export interface Operand {
  readonly values: number;
  readonly offsets?: number;
  readonly step: 0 | 1;
  readonly valid: number;
}

/** Not for a null constant. */
export function operandOf(vector: Vector, arena: Arena): Operand {
  const isConstant = vector.kind === 'constant';
  const { values, offsets, valid } = (isConstant ? vector.entry : flatten(vector, arena)) as Flat;
  return { values, offsets, step: isConstant ? 0 : 1, valid };
}

/** The `valid` of a result that is null where any operand is. */
export function allValid(operands: readonly Pick<Operand, 'valid'>[], length: number, arena: Arena): number {
  const rows = operands.reduce<Mask>((mask, { valid }) => maskAnd(mask, valid || true, length, arena), true);
  return toValid(rows, length, arena);
}
