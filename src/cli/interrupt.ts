import { constants } from 'node:os';
import { TastevinError } from '../base/errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C comes twice under npx or `timeout`, which pass on what the whole group has had. */
const ECHO_MS = 500;

/**
 * Runs the program, and ends the process with the status that it gives. The first Ctrl-C asks it to stop and tidy up,
 * which for a push may take calls to the cluster. The second does not wait.
 */
export async function interruptibly(program: (signal: AbortSignal) => Promise<number>): Promise<never> {
  const stop = new AbortController();
  const end = (status: number, signal?: NodeJS.Signals): never => {
    // A shell breaks out of a loop only if its child dies of the signal. This listener runs after all that tidy up.
    if (signal) process.on('exit', () => process.removeAllListeners(signal).kill(process.pid, signal));
    return process.exit(signal ? 128 + constants.signals[signal] : status);
  };
  let received: NodeJS.Signals | undefined;
  let isNextFinal = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (isNextFinal) end(1, received);
      received ??= signal;
      setTimeout(() => (isNextFinal = true), ECHO_MS);
      stop.abort(new TastevinError('CANCELLED', 'The command was interrupted.'));
    });
  }
  const status = await program(stop.signal);
  return end(status, received);
}
