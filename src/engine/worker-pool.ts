import type { TastevinError } from '../base/errors.ts';
import { Connection, type Link } from '../protocol/rpc.ts';

/** A worker that answers no message in this long is in a loop that has no pauses. */
const PATIENCE_MS = 2000;

/** A fixed number of workers of one kind. One that has died or was stopped is replaced when it is next needed. */
export class WorkerPool<Api extends object> {
  #connections: Connection<Api>[] = [];
  #closedBy?: TastevinError;

  constructor(
    readonly size: number,
    private readonly startWorker: () => Link,
  ) {}

  /** All of the workers, starting those that are not running. Each keeps its place in the list. */
  team(): Api[] {
    if (this.#closedBy) throw this.#closedBy;
    for (let i = 0; i < this.size; i++) {
      if (this.#connections[i]?.hasEnded ?? true) this.#connections[i] = new Connection(this.startWorker());
    }
    return this.running();
  }

  running(): Api[] {
    return this.#connections.filter(({ hasEnded }) => !hasEnded).map(({ api }) => api);
  }

  /** After a cancel, stops each worker that turns out not to be listening. */
  stopStuck(reason: TastevinError): void {
    for (const connection of this.#connections) {
      const timer = setTimeout(() => connection.end(reason), PATIENCE_MS);
      const forget = (): void => clearTimeout(timer);
      connection.ping().then(forget, forget);
    }
  }

  /** Their pending calls reject with `reason`. */
  stop(reason: TastevinError): void {
    for (const connection of this.#connections.splice(0)) connection.end(reason);
  }

  close(reason: TastevinError): void {
    this.#closedBy = reason;
    this.stop(reason);
  }
}
