import { hasCode, route, type Controller } from './controller.ts';
import { checkJsonIndexes } from './load-faults.ts';
import type { Plan, PlannedSegment } from './plan.ts';
import { storedCrcs } from './remote-table.ts';
import type { Tracker } from './tracker.ts';

/** Gives a segment to the controller, unless it has it. A segment's name keeps a second upload from doubling it. */
export async function upload(
  controller: Controller,
  { table, definition }: Plan,
  segment: PlannedSegment,
  tracker: Tracker,
): Promise<void> {
  const { name, state, crc } = segment;
  if (state === 'same') return tracker.update(name, { state: 'loading' });
  try {
    tracker.update(name, { state: 'exporting' });
    const blob = await segment.tarball();
    await checkJsonIndexes(definition, name, blob);
    const body = new FormData();
    body.append('file', blob, 'segment.tar.gz');
    const bytes = blob.size;
    await controller
      .text({
        action: `upload the segment ${name}`,
        method: 'POST',
        path: route`/v2/segments?tableName=${table}&tableType=OFFLINE&allowRefresh=${String(state === 'differs')}`,
        body,
        isSlow: true,
        onAttempt: (attempt) => tracker.update(name, { state: 'uploading', attempt, bytes, bytesSent: 0 }),
        onSent: (fraction) => tracker.update(name, { bytesSent: Math.round(bytes * fraction) }),
        onRetry: (error) => tracker.update(name, { state: 'retrying', error }),
      })
      .catch(async (error: unknown) => {
        // An earlier attempt may have arrived, and lost only the answer.
        if (!hasCode(error, 'CONFLICT') || (await storedCrcs(controller, table)).get(name) !== crc) throw error;
      });
    tracker.update(name, { state: 'loading', bytesSent: bytes });
  } catch (error) {
    tracker.update(name, { state: 'failed', error });
    throw error;
  }
}
