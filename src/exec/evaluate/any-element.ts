import type { AnyElement } from '../../expr/expression.ts';
import { Batch } from '../vectors/batch.ts';
import { bytesOf, trueRows } from '../vectors/masks.ts';
import { flatten, spanOf } from '../vectors/take.ts';
import { flatOf, type List } from '../vectors/vector.ts';
import type { Compiler, Evaluator } from './evaluator.ts';

export function compileAnyElement({ predicate, args }: AnyElement, compiler: Compiler): Evaluator {
  const lists = compiler.value(args[0]);
  const test = compiler.condition(predicate, false);
  return (batch) => {
    const { length, arena } = batch;
    const list = flatten(lists(batch), arena) as List;
    const [start, end] = spanOf(list, arena);
    const count = end - start;
    const matches = count > 0 && trueRows(test(Batch.over([list.elements], start, count, arena)), arena);
    const mask = bytesOf(matches, count, arena);
    const out = arena.allocate(length);
    arena.kernels.anyInLists(list.offsets, length, mask, out);
    return flatOf('BOOLEAN', length, out, list.valid);
  };
}
