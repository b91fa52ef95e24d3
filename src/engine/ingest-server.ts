import { IngestWorker } from '../ingest/ingest-worker.ts';
import { BUILT_IN_READERS } from '../plugins/readers/built-in.ts';
import type { Backend } from '../store/backend.ts';
import { SegmentStore } from '../store/segment-store.ts';

/** What an ingest worker's thread serves. */
export function createIngestServer(backend: Backend): IngestWorker {
  return new IngestWorker({ writer: new SegmentStore(backend), readers: BUILT_IN_READERS });
}
