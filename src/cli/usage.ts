import { parseArgs, type ParseArgsConfig } from 'node:util';
import { messageOf } from '../base/errors.ts';

/** What each command's module exports. It resolves when the work is done and the output written. */
export type Run = (args: readonly string[], signal: AbortSignal) => Promise<void>;

/** A fault in the command line itself. The message must not quote a value that could be a credential. */
export class UsageError extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;

export function parseOptions<T extends Options>(
  args: readonly string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args: [...args], options, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${messageOf(error).split(/\.\s/)[0]}.`);
  }
}

export function wholeNumber(option: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new UsageError(`${option} takes a whole number from ${least} to ${most}.`);
}

export function keysAndValues(option: string, pairs: readonly string[]): [string, string][] {
  return pairs.map((pair) => {
    const at = pair.indexOf('=');
    if (at < 1) throw new UsageError(`${option} takes KEY=VALUE.`);
    return [pair.slice(0, at), pair.slice(at + 1)];
  });
}
