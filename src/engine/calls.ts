import { TastevinError } from '../base/errors.ts';
import type { CallTicket, CoordinatorEvent } from '../protocol/coordinator.ts';

export interface CallSettings {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: unknown) => void;
}

interface Call {
  readonly id?: number;
  readonly controller: AbortController;
}

/** The calls that are running. Each gets a signal and a progress callback in place of those that stayed on the page. */
export class Calls {
  readonly #running = new Map<Call, Promise<unknown>>();
  #endedBy?: TastevinError;

  constructor(private readonly emit: (event: CoordinatorEvent) => void) {}

  async run<T>(ticket: CallTicket | undefined, work: (settings: CallSettings) => Promise<T>): Promise<T> {
    if (this.#endedBy) throw this.#endedBy;
    const call: Call = { id: ticket?.id, controller: new AbortController() };
    const { signal } = call.controller;
    const onProgress = ticket?.wantsProgress
      ? (progress: unknown): void => this.emit({ event: 'progress', call: ticket.id, progress })
      : undefined;
    const result = work({ signal, onProgress });
    this.#running.set(call, result);
    try {
      return await result;
    } catch (error) {
      signal.throwIfAborted();
      // Work that it started in parallel, such as its other downloads, ends with it.
      call.controller.abort(error);
      throw error;
    } finally {
      this.#running.delete(call);
    }
  }

  cancel(id: number): void {
    for (const call of this.#running.keys()) {
      if (call.id === id) call.controller.abort(new TastevinError('CANCELLED', 'The call was cancelled.'));
    }
  }

  /** Stops them all, refuses new ones, and waits for them to tidy up. */
  async end(reason: TastevinError): Promise<void> {
    this.#endedBy ??= reason;
    for (const { controller } of this.#running.keys()) controller.abort(reason);
    await Promise.allSettled(this.#running.values());
  }
}
