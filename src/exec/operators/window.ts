import { createCompiler } from '../evaluate/compile.ts';
import type { WindowStep } from '../planning/steps.ts';
import { BATCH_ROWS, RowBuffer, sourceOver, type Batch } from '../vectors/batch.ts';
import { idsAt } from '../vectors/vector.ts';
import { compileWindowFunction } from '../window/functions.ts';
import { layOut } from '../window/layout.ts';
import type { Batches, QueryContext } from './context.ts';

/** Each of `shares` holds whole partitions, so only one share at a time is sorted and in memory. */
export async function* window(
  step: WindowStep,
  shares: readonly Batches[],
  context: QueryContext,
): AsyncGenerator<Batch> {
  const compiler = createCompiler(context);
  const evaluators = step.functions.map((call) => compileWindowFunction(call, step.orderBy, compiler));
  const { types } = step.input;
  const [memory, scratch] = [context.arena.child(), context.arena.child()];
  for (const share of shares) {
    const buffer = new RowBuffer(types, memory);
    for await (const batch of share) buffer.append(batch);
    if (buffer.length === 0) continue;
    const layout = layOut(buffer.toBatch(memory), step);
    const results = evaluators.map((evaluate) => evaluate(layout));
    for (let start = 0; start < buffer.length; start += BATCH_ROWS) {
      if (context.mustPause) await context.pause();
      scratch.reset();
      const length = Math.min(BATCH_ROWS, buffer.length - start);
      const rows = buffer.toBatch(scratch).select(idsAt(layout.order.address + start * 4, length));
      yield rows.extend(types.length, sourceOver(results, start, length, scratch));
    }
    memory.reset();
  }
}
