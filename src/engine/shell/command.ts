import { TastevinError } from '../../base/errors.ts';
import type { ShellResult } from '../../protocol/api.ts';
import type { JobSettings } from '../jobs/job-places.ts';
import type { Services } from '../services.ts';

export interface ShellContext extends JobSettings {
  readonly services: Services;
}

export type Command = (context: ShellContext, args: readonly string[]) => Promise<ShellResult>;

/** The message must not quote an argument's value, which may be a credential. */
export function usageError(message: string): TastevinError {
  return new TastevinError('INVALID_CONFIG', message);
}

export function otherHost(host: string): TastevinError {
  const remedy = 'Use localhost:9000 for the controller, or localhost:8099 for the broker; both mean this database.';
  return new TastevinError('NOT_SUPPORTED', `This shell has no network, so it cannot reach ${host}. ${remedy}`);
}

/** Splits at the first separator; the second part is undefined if there is none. */
export function splitOnce(text: string, separator: string): [string, string | undefined] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, undefined] : [text.slice(0, at), text.slice(at + separator.length)];
}
