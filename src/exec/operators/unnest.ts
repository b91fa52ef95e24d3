import { createCompiler } from '../evaluate/compile.ts';
import type { UnnestStep } from '../planning/steps.ts';
import { Batch, sourceOver } from '../vectors/batch.ts';
import { unnest } from '../vectors/unnest.ts';
import { sequence } from '../vectors/take.ts';
import { flatOf } from '../vectors/vector.ts';
import { sizesOf } from '../window/frames.ts';
import { runsOf } from '../window/layout.ts';
import type { Batches, QueryContext } from './context.ts';

export async function* unnestRows(step: UnnestStep, input: Batches, context: QueryContext): AsyncGenerator<Batch> {
  const arrays = createCompiler(context).value(step.array);
  for await (const batch of input) {
    const { arena } = batch;
    const { rows, elements, isElement } = unnest(arrays(batch), arena);
    const { count } = rows;
    const origins = Batch.over([flatOf('INT', count, rows.address)], 0, count, arena);
    const { starts } = runsOf(origins, sequence(0, count, arena), [0]);
    const positions = sizesOf({ low: starts, high: sequence(1, count, arena) }, arena);
    const added = sourceOver([elements, flatOf('INT', count, positions.address, isElement)], 0, count, arena);
    const output = batch.select(rows).extend(step.input.types.length, added);
    const kept = output.filter(step.keepsEmpty || isElement);
    if (kept.length > 0) yield kept;
  }
}
