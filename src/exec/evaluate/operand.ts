import type { Arena } from '../../kernels/arena.ts';
import { flatten } from '../vectors/take.ts';
import type { Flat, Vector } from '../vectors/vector.ts';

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
