// The script of every worker. One script lets the roles share chunks, so that no code is downloaded twice.
import { startPoolWorker } from '../src/engine/start.ts';
import { serve, toPlainError } from '../src/protocol/rpc.ts';
import { WORKER_NAME_PREFIX, type StartMessage, type WorkerReport, type WorkerRole } from '../src/protocol/workers.ts';
import { startCoordinator } from './coordinator.ts';
import { reachStorage } from './pool-worker.ts';

const report = (news: WorkerReport): void => postMessage(news);

async function start(): Promise<void> {
  const role = self.name.slice(WORKER_NAME_PREFIX.length) as WorkerRole;
  const message = new Promise<StartMessage<never>>((resolve) => {
    self.onmessage = ({ data }: MessageEvent<StartMessage<never>>): void => resolve(data);
  });
  const api = role === 'coordinator' ? startCoordinator(message) : startPoolWorker(role, reachStorage(message));
  serve(await api, (await message).port);
}

start().catch((error: unknown) => report({ refused: toPlainError(error) }));

if ('locks' in navigator) {
  const alive = `tastevin-worker/${Math.random()}`;
  navigator.locks.request(alive, () => new Promise(() => report({ alive }))).catch(() => {});
}
