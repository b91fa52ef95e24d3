import { wrap } from 'comlink';
import type { Backend } from '../src/store/backend.ts';
import { IndexedDbBackend } from '../src/store/indexeddb-backend.ts';

export interface PoolWorkerSetup {
  /** The name of an IndexedDB database, or a port on which the coordinator serves the one in its memory. */
  readonly storage: string | MessagePort;
  readonly memoryBudget: number;
}

export async function startQueryWorker({ storage, memoryBudget }: PoolWorkerSetup): Promise<object> {
  const [{ createQueryServer }, backend] = await Promise.all([import('../src/engine/query-server.ts'), reach(storage)]);
  return createQueryServer(backend, memoryBudget);
}

export async function startIngestWorker({ storage }: PoolWorkerSetup): Promise<object> {
  const [{ createIngestServer }, backend] = await Promise.all([
    import('../src/engine/ingest-server.ts'),
    reach(storage),
  ]);
  return createIngestServer(backend);
}

async function reach(storage: PoolWorkerSetup['storage']): Promise<Backend> {
  return typeof storage === 'string' ? IndexedDbBackend.open(storage) : (wrap(storage) as Backend);
}
