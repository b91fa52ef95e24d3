import type { Arena } from '../../kernels/arena.ts';
import type { SortStep } from '../planning/steps.ts';
import { BATCH_ROWS, RowBuffer, type Batch } from '../vectors/batch.ts';
import { sortedRows } from '../vectors/order.ts';
import { idsAt } from '../vectors/vector.ts';
import type { Batches, QueryContext } from './context.ts';
import { compileCutoff, type Cutoff } from './cutoff.ts';

/** Sorts, keeping only the first `limit` rows. Once it has that many, it turns away rows that come after them all. */
export async function* sort(step: SortStep, input: Batches, context: QueryContext): AsyncGenerator<Batch> {
  const { keys, limit, types } = step;
  if (limit === 0) return;
  const scratch = context.arena.child();
  let [memory, spare] = [context.arena.child(), context.arena.child()];
  let buffer = new RowBuffer(types, memory);
  let cutoff: Cutoff | undefined;
  const first = (rows: Batch): Batch => rows.select(sortedRows(rows, keys, limit));

  for await (const batch of input) {
    const contenders = cutoff ? cutoff(batch) : batch;
    if (contenders.length === 0) continue;
    buffer.append(contenders.length > limit ? first(contenders) : contenders);
    if (buffer.length < (cutoff ? 2 * limit : limit)) continue;

    const best = new RowBuffer(types, spare);
    best.append(first(buffer.toBatch(scratch)));
    memory.reset();
    [buffer, memory, spare] = [best, spare, memory];
    cutoff = compileCutoff(keys, buffer.toBatch(scratch), { arena: memory, functions: context.functions });
    scratch.reset();
  }
  if (buffer.length > 0) yield* inOrder(buffer, step, memory, scratch, context);
  memory.reset();
}

async function* inOrder(
  buffer: RowBuffer,
  { keys, limit }: SortStep,
  memory: Arena,
  scratch: Arena,
  context: QueryContext,
): AsyncGenerator<Batch> {
  const { address, count } = sortedRows(buffer.toBatch(memory), keys, limit);
  for (let start = 0; start < count; start += BATCH_ROWS) {
    if (context.mustPause) await context.pause();
    scratch.reset();
    yield buffer.toBatch(scratch).select(idsAt(address + start * 4, Math.min(BATCH_ROWS, count - start)));
  }
}
