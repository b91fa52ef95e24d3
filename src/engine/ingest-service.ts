import { onAbort } from '../base/abort.ts';
import { TastevinError, throwIfCancelled } from '../base/errors.ts';
import type { IngestWorkerApi } from '../ingest/ingest-worker.ts';
import type { IngestRequest, IngestResult } from '../ingest/request.ts';
import { localLocks } from '../store/locks.ts';
import type { WorkerPool } from './worker-pool.ts';

/** Wasm memory never shrinks, so workers that have had nothing to load for this long are stopped. */
const IDLE_MS = 10_000;
const STOPPED = new TastevinError('CANCELLED', 'The load was stopped.');

/** Runs loads one at a time, since each of them uses every worker. */
export class IngestService {
  readonly #turns = localLocks();
  #isBusy = false;
  #idleTimer?: ReturnType<typeof setTimeout>;

  constructor(private readonly workers: WorkerPool<IngestWorkerApi>) {}

  /** Starts the workers ahead of a load, while its code and its files are on their way. */
  warmUp(): void {
    this.workers.team();
    if (!this.#isBusy) this.#stopWhenIdle();
  }

  async ingest(request: IngestRequest): Promise<IngestResult> {
    try {
      const release = await this.#turns.hold('ingest', request.signal);
      return await this.#run(request).finally(release);
    } catch (error) {
      throwIfCancelled(request.signal);
      throw error;
    }
  }

  close(reason: TastevinError): void {
    clearTimeout(this.#idleTimer);
    this.workers.close(reason);
  }

  async #run(request: IngestRequest): Promise<IngestResult> {
    clearTimeout(this.#idleTimer);
    this.#isBusy = true;
    const stopListening = onAbort(request.signal, () => this.workers.stopStuck(STOPPED));
    try {
      const team = this.workers.team();
      const { ingest } = await import('../ingest/ingest.ts');
      const result = await ingest(request, team);
      this.#stopWhenIdle();
      return result;
    } catch (error) {
      // One that failed midway may be left in any state.
      this.workers.stop(STOPPED);
      throw error;
    } finally {
      stopListening();
      this.#isBusy = false;
    }
  }

  #stopWhenIdle(): void {
    clearTimeout(this.#idleTimer);
    this.#idleTimer = setTimeout(() => this.workers.stop(STOPPED), IDLE_MS);
  }
}
