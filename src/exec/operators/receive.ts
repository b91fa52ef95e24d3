import type { ReceiveStep } from '../planning/steps.ts';
import { Batch, BATCH_ROWS } from '../vectors/batch.ts';
import type { QueryContext } from './context.ts';
import { unpack, type Parcel, type ResidentParcel } from './parcel.ts';

/** An earlier stage's rows, a partition at a time. Each parcel is in the heap from its first use to its last. */
export async function* receive({ stage }: ReceiveStep, context: QueryContext): AsyncGenerator<Batch> {
  const parcels = context.inbox.get(stage) ?? [];
  context.inbox.delete(stage);
  const scratch = context.arena.child();
  const partitions = (parcels[0]?.bounds.length ?? 1) - 1;
  const resident = (parcel: Parcel | ResidentParcel): ResidentParcel =>
    'vectors' in parcel ? parcel : unpack(parcel, context.sharedDictionaries, context.arena.child());

  for (let partition = 0; partition < partitions; partition++) {
    for (const [at, parcel] of parcels.entries()) {
      const { bounds, vectors, arena } = (parcels[at] = resident(parcel));
      const end = bounds[partition + 1];
      for (let start = bounds[partition]; start < end; start += BATCH_ROWS) {
        if (context.mustPause) await context.pause();
        scratch.reset();
        yield Batch.over(vectors, start, Math.min(BATCH_ROWS, end - start), scratch, partition);
      }
      if (partition === partitions - 1) arena.reset();
    }
  }
}
