import { transfer, wrap } from 'comlink';
import { TastevinError } from '../src/base/errors.ts';
import { memoryShares } from '../src/engine/memory-shares.ts';
import { WorkerPool } from '../src/engine/worker-pool.ts';
import type { QueryWorkerApi } from '../src/exec/query-worker.ts';
import type { CoordinatorApi, CoordinatorSetup } from '../src/protocol/coordinator.ts';
import { fromPlainError, serve, type Link } from '../src/protocol/rpc.ts';
import { portsOf, type PoolRole, type StartMessage, type WorkerHostApi } from '../src/protocol/workers.ts';
import { MemoryBackend } from '../src/store/memory-backend.ts';
import { openBrowserStore, openStore } from '../src/store/store.ts';
import type { PoolWorkerSetup } from './pool-worker.ts';

/** The query workers, the store and the engine's code all start at once. */
export async function startCoordinator(start: Promise<StartMessage<CoordinatorSetup>>): Promise<CoordinatorApi> {
  checkWasm();
  const { port, setup } = await start;
  const shares = memoryShares(setup);
  const host: WorkerHostApi = wrap<WorkerHostApi>(setup.host);
  const memory = setup.storage === 'memory' ? new MemoryBackend() : undefined;
  const startWorker = (role: PoolRole): Link =>
    askForWorker(host, role, { storage: memory ? portTo(memory) : setup.name, memoryBudget: shares.queryWorker });

  const queryWorkers = new WorkerPool<QueryWorkerApi>(setup.workers, () => startWorker('query'));
  queryWorkers.team();
  const [{ Engine }, store] = await Promise.all([
    import('../src/engine/engine.ts'),
    memory ? openStore(memory) : openBrowserStore(setup.name),
  ]);
  return new Engine({
    store,
    queryWorkers,
    ingestWorkers: new WorkerPool(setup.workers, () => startWorker('ingest')),
    memoryBudget: shares.coordinator,
    now: Date.now,
    fetch: (url, init) => fetch(url, init),
    emit: (event) => port.postMessage(event),
  });
}

let workerCount = 0;

/** The page starts it, and calls then go straight to it. */
function askForWorker(host: WorkerHostApi, role: PoolRole, setup: PoolWorkerSetup): Link {
  const id = workerCount++;
  const { port1, port2 } = new MessageChannel();
  const message = { port: port2, setup };
  return {
    endpoint: port1,
    failed: host
      .run(id, role, transfer(message, portsOf(message)))
      .then(fromPlainError, (error: TastevinError) => error),
    stop() {
      port1.close();
      void host.stop(id);
    },
  };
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
