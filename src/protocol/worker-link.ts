import { messageOf, TastevinError } from '../base/errors.ts';
import { fromPlainError, toPlainError, type Link, type PlainError } from './rpc.ts';

export type WorkerRole = 'coordinator' | 'query' | 'ingest';

/** The first message to a worker. */
export interface StartMessage {
  readonly role: WorkerRole;
  readonly setup: unknown;
}

/** What a worker says of itself. It holds the lock that `alive` names until it ends. */
type Report = { readonly ready?: true; readonly refused?: PlainError; readonly alive?: string };

/** Starts any of our workers, from a page or from another worker, whichever origin the script is on. */
export function startWorker(url: string, message: StartMessage, transfer: Transferable[] = []): Link {
  const failure = (cause: string): TastevinError =>
    new TastevinError('WORKER_FAILED', `Tastevin's ${message.role} worker ${cause}`);
  const cannotStart = (detail: string): TastevinError =>
    failure(
      `did not start from ${url} (${detail}). Check that the file is served, with CORS if it is on another origin, ` +
        "and that the page's content policy allows it in worker-src and script-src.",
    );

  // A worker's script must be on the page's origin, but it may import from anywhere.
  const isForeign = new URL(url).origin !== location.origin;
  const script = isForeign
    ? URL.createObjectURL(new Blob([`import ${JSON.stringify(url)};`], { type: 'text/javascript' }))
    : url;
  let worker: Worker;
  try {
    worker = new Worker(script, { type: 'module', name: `tastevin-${message.role}` });
  } catch (error) {
    throw cannotStart(messageOf(error));
  }
  worker.postMessage(message, transfer);

  let isReady = false;
  let fail: (error: TastevinError) => void;
  const failed = new Promise<TastevinError>((resolve) => (fail = resolve));
  const died = (detail: string): void =>
    fail(isReady ? failure(`stopped (${detail}). ${REMEDIES[message.role]}`) : cannotStart(detail));
  worker.addEventListener('error', (event) => {
    // Left alone, the error would go on to end the worker that started this one.
    event.preventDefault();
    died(event.message || 'its script did not load');
  });
  worker.addEventListener('messageerror', () => died('its reply could not be read'));
  const ready = new Promise<void>((resolve) => {
    worker.addEventListener('message', ({ data }: MessageEvent<Report>) => {
      if (data.refused) fail(fromPlainError(data.refused));
      // No event tells of a worker that just ends, but its lock comes free.
      if (data.alive) navigator.locks.request(data.alive, () => died('it ended without a word')).catch(() => {});
      if (!data.ready) return;
      isReady = true;
      resolve();
    });
  });
  const stop = (): void => {
    worker.terminate();
    if (isForeign) URL.revokeObjectURL(script);
  };
  return { endpoint: worker, ready, failed, stop };
}

const REMEDIES: Record<WorkerRole, string> = {
  coordinator: 'Open the database again.',
  query: 'Run the query again.',
  ingest: 'The tables are as they were. Load the file again.',
};

/** The worker's side of `startWorker`: runs `start`, and says how it went. */
export async function reportStart(post: (report: Report) => void, start: () => Promise<void>): Promise<void> {
  const alive = `tastevin-worker/${Math.random()}`;
  if ('locks' in navigator) navigator.locks.request(alive, () => new Promise(() => post({ alive }))).catch(() => {});
  try {
    await start();
    post({ ready: true });
  } catch (error) {
    post({ refused: toPlainError(error) });
  }
}
