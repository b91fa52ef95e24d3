// The script of every worker. One script lets the roles share chunks, so that no code is downloaded twice.
import { serve } from '../src/protocol/rpc.ts';
import type { CoordinatorSetup } from '../src/protocol/coordinator.ts';
import { reportStart, type StartMessage } from '../src/protocol/worker-link.ts';
import { startCoordinator } from './coordinator.ts';
import { startIngestWorker, startQueryWorker, type PoolWorkerSetup } from './pool-worker.ts';

function start({ role, setup }: StartMessage): Promise<object> {
  if (role === 'coordinator') return startCoordinator(setup as CoordinatorSetup);
  return (role === 'query' ? startQueryWorker : startIngestWorker)(setup as PoolWorkerSetup);
}

addEventListener(
  'message',
  ({ data }: MessageEvent<StartMessage>) => void reportStart(postMessage, async () => serve(await start(data), self)),
  { once: true },
);
