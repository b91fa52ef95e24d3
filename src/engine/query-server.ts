import { QueryWorker } from '../exec/query-worker.ts';
import { createFunctionRegistry } from '../functions/registry.ts';
import type { Backend } from '../store/backend.ts';
import { SegmentStore } from '../store/segment-store.ts';

/** What a query worker's thread serves. */
export function createQueryServer(backend: Backend, memoryBudget: number): QueryWorker {
  return new QueryWorker({ reader: new SegmentStore(backend), functions: createFunctionRegistry(), memoryBudget });
}
