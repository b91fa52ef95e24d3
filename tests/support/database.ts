import { toSettings } from '../../src/client/arguments.ts';
import { connect } from '../../src/client/connect.ts';
import type { Database } from '../../src/client/database.ts';
import { Engine } from '../../src/engine/engine.ts';
import { createIngestServer } from '../../src/engine/ingest-server.ts';
import { memoryShares } from '../../src/engine/memory-shares.ts';
import { createQueryServer } from '../../src/engine/query-server.ts';
import type { Fetch } from '../../src/engine/sources.ts';
import { WorkerPool } from '../../src/engine/worker-pool.ts';
import type { OwnedBackend } from '../../src/store/backend.ts';
import { MemoryBackend } from '../../src/store/memory-backend.ts';
import { openStore } from '../../src/store/store.ts';
import { localLink, type LocalLink } from './local-link.ts';

export interface TestOptions {
  /** Default: 2. */
  workers?: number;
  memoryBudget?: number;
  now?: () => number;
  /** Default: one that reaches nothing. */
  fetch?: Fetch;
  backend?: OwnedBackend;
  /** Sees each worker as it starts. */
  onWorker?: (role: 'query' | 'ingest', link: LocalLink) => void;
}

/** The whole product in this thread. Its parts talk through message ports, so data is cloned as in a browser. */
export async function openTestDatabase(options: TestOptions = {}): Promise<Database> {
  const { workers, memoryBudget, onWorker, backend = new MemoryBackend() } = options;
  const settings = toSettings({ workers, memoryBudget }, 2);
  const shares = memoryShares(settings);
  const poolOf = <Api extends object>(role: 'query' | 'ingest', create: () => Api) =>
    new WorkerPool<Api>(settings.workers, () => {
      const link = localLink(create());
      onWorker?.(role, link);
      return link;
    });

  const engine = new Engine({
    store: await openStore(backend),
    queryWorkers: poolOf('query', () => createQueryServer(backend, shares.queryWorker)),
    ingestWorkers: poolOf('ingest', () => createIngestServer(backend)),
    memoryBudget: shares.coordinator,
    now: options.now ?? Date.now,
    fetch: options.fetch ?? (() => Promise.reject(new TypeError('Tests have no network.'))),
    emit: (event) => link.post(event),
  });
  const link = localLink(engine);
  return connect(link, () => undefined);
}
