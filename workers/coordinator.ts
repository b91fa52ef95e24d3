import { TastevinError } from '../src/base/errors.ts';
import { memoryShares } from '../src/engine/memory-shares.ts';
import { WorkerPool } from '../src/engine/worker-pool.ts';
import type { QueryWorkerApi } from '../src/exec/query-worker.ts';
import type { CoordinatorApi, CoordinatorSetup } from '../src/protocol/coordinator.ts';
import { serve, type Link } from '../src/protocol/rpc.ts';
import { startWorker, type WorkerRole } from '../src/protocol/worker-link.ts';
import { MemoryBackend } from '../src/store/memory-backend.ts';
import { openBrowserStore, openStore } from '../src/store/store.ts';
import type { PoolWorkerSetup } from './pool-worker.ts';

/** The query workers, the store and the engine's code all start at once. */
export async function startCoordinator(settings: CoordinatorSetup): Promise<CoordinatorApi> {
  checkWasm();
  const { name, storage, workers, workerUrl } = settings;
  const shares = memoryShares(settings);
  const memory = storage === 'memory' ? new MemoryBackend() : undefined;
  const start = (role: WorkerRole): Link => {
    const port = memory && portTo(memory);
    const setup: PoolWorkerSetup = { storage: port ?? name, memoryBudget: shares.queryWorker };
    return startWorker(workerUrl, { role, setup }, port ? [port] : []);
  };

  const opening = Promise.all([import('../src/engine/engine.ts'), memory ? openStore(memory) : openBrowserStore(name)]);
  const queryWorkers = new WorkerPool<QueryWorkerApi>(workers, () => start('query'));
  queryWorkers.team();
  const [{ Engine }, store] = await opening;
  return new Engine({
    store,
    queryWorkers,
    ingestWorkers: new WorkerPool(workers, () => start('ingest')),
    memoryBudget: shares.coordinator,
    now: Date.now,
    fetch: (url, init) => fetch(url, init),
    emit: (event) => postMessage(event),
  });
}

/** So that `open` fails with the cause, and not the first query with a riddle. */
function checkWasm(): void {
  try {
    new WebAssembly.Module(Uint8Array.of(0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0));
  } catch {
    const remedy = "Add 'wasm-unsafe-eval' to script-src in its content policy.";
    throw new TastevinError('WORKER_FAILED', `This page does not let WebAssembly run. ${remedy}`);
  }
}

function portTo(backend: MemoryBackend): MessagePort {
  const { port1, port2 } = new MessageChannel();
  serve(backend, port1);
  return port2;
}
