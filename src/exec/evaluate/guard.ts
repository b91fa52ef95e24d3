import { TastevinError } from '../../base/errors.ts';
import type { Expr } from '../../expr/expression.ts';
import type { FunctionRuntime } from '../../functions/runtime.ts';
import type { Batch } from '../vectors/batch.ts';
import { constantOf } from '../vectors/columns.ts';
import type { Mask } from '../vectors/masks.ts';
import { take } from '../vectors/take.ts';
import { idsAt, type Vector } from '../vectors/vector.ts';
import { isCostly, soleColumn, type Evaluator } from './evaluator.ts';

/** Gives a vector of the batch's length, which is right in the wanted rows and fails for no other. */
export type Guarded = (batch: Batch, wanted: Mask) => Vector;

/** Cheap expressions run on every row, as that beats picking rows out, until the first time they fail on one. */
export function guard(expr: Expr, evaluate: Evaluator, functions: FunctionRuntime): Guarded {
  const costly = isCostly(expr);
  const column = costly ? soleColumn(expr, functions) : undefined;
  let hasFailed = false;
  return (batch, wanted) => {
    if (wanted === true) return evaluate(batch);
    if (!hasFailed && (!costly || (column !== undefined && batch.column(column).kind === 'coded'))) {
      try {
        return evaluate(batch);
      } catch (error) {
        if (!(error instanceof TastevinError)) throw error;
        hasFailed = true;
      }
    }

    const { length, arena } = batch;
    const chosen = batch.filter(wanted);
    if (chosen.length === 0) return constantOf(expr.type, null, length, arena);
    const ranks = arena.allocate(length * 4);
    arena.kernels.rankMask(wanted as number, length, ranks);
    return take(evaluate(chosen), idsAt(ranks, length), arena);
  };
}
