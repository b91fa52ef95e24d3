import { TastevinError } from '../../src/base/errors.ts';
import { serve, type Link } from '../../src/protocol/rpc.ts';

export interface LocalLink extends Link {
  /** What the far side serves. */
  readonly api: object;
  /** Sends a message from the far side. */
  post(message: unknown): void;
  /** Acts as if the far side had crashed. */
  kill(): void;
}

/** A stand-in for a worker: `api`, served in this thread behind a message port. */
export function localLink(api: object): LocalLink {
  const { port1, port2 } = new MessageChannel();
  serve(api, port2);
  let fail: (error: TastevinError) => void;
  return {
    api,
    endpoint: port1,
    failed: new Promise((resolve) => (fail = resolve)),
    stop: () => port1.close(),
    post: (message) => port2.postMessage(message),
    kill: () => fail(new TastevinError('WORKER_FAILED', 'The test killed a worker.')),
  };
}
