import { wrap } from 'comlink';
import type { StartMessage } from '../src/protocol/workers.ts';
import type { Backend } from '../src/store/backend.ts';
import { IndexedDbBackend } from '../src/store/indexeddb-backend.ts';

export interface PoolWorkerSetup {
  /** The name of an IndexedDB database, or a port on which the coordinator serves the one in its memory. */
  readonly storage: string | MessagePort;
  readonly memoryBudget: number;
}

type Start = Promise<StartMessage<PoolWorkerSetup>>;

export async function startQueryWorker(start: Start): Promise<object> {
  const [code, backend] = await Promise.all([import('../src/engine/query-server.ts'), reachBackend(start)]);
  return code.createQueryServer(backend, (await start).setup.memoryBudget);
}

export async function startIngestWorker(start: Start): Promise<object> {
  const [code, backend] = await Promise.all([import('../src/engine/ingest-server.ts'), reachBackend(start)]);
  return code.createIngestServer(backend);
}

async function reachBackend(start: Start): Promise<Backend> {
  const { storage } = (await start).setup;
  return typeof storage === 'string' ? IndexedDbBackend.open(storage) : (wrap(storage) as Backend);
}
