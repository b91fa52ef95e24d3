#!/usr/bin/env node
import { messageOf, TastevinError } from '../base/errors.ts';
import { COMMANDS, HELP, type Command } from './commands.ts';
import { VERSION } from './installation.ts';
import { interruptibly } from './interrupt.ts';
import { print, tell } from './output/streams.ts';
import { UsageError } from './usage.ts';

const EXIT = { done: 0, failed: 1, misused: 2 };
const HELP_FLAGS = ['-h', '--help', '-help'];
const VERSION_FLAGS = ['-V', '--version', '-version'];

/** As in pinot-admin.sh, in any case. */
const commandNamed = (word = ''): Command | undefined =>
  COMMANDS.find(({ name }) => name.toLowerCase() === word.toLowerCase());

async function dispatch(words: readonly string[], signal: AbortSignal): Promise<void> {
  const [first, ...args] = words;
  const command = commandNamed(first);
  const flags = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  if (first === 'help') return print([commandNamed(args[0])?.help ?? HELP]);
  if (flags.some((flag) => HELP_FLAGS.includes(flag))) return print([command?.help ?? HELP]);
  if (flags.some((flag) => VERSION_FLAGS.includes(flag))) return print([`tastevin ${VERSION}\n`]);
  if (command) return (await command.load()).run(args, signal);
  const cause = /^[a-z]+$/i.test(first) ? `There is no command ${first}` : 'The command comes first';
  throw new UsageError(`${cause}. Use one of ${COMMANDS.map(({ name }) => name).join(', ')}.`);
}

async function main(words: readonly string[], signal: AbortSignal): Promise<number> {
  if (words.length === 0) {
    await tell(HELP.trimEnd());
    return EXIT.misused;
  }
  try {
    await dispatch(words, signal);
    return EXIT.done;
  } catch (error) {
    if (error instanceof UsageError) {
      const help = ['tastevin', commandNamed(words[0])?.name, '--help'].filter(Boolean).join(' ');
      await tell(`tastevin: ${error.message}\nSee '${help}'.`);
      return EXIT.misused;
    }
    if (!signal.aborted) await tell(`tastevin: ${explain(error)}`);
    return EXIT.failed;
  }
}

function explain(error: unknown): string {
  return error instanceof TastevinError ? error.message : `Failed unexpectedly: ${messageOf(error)}`;
}

void interruptibly((signal) => main(process.argv.slice(2), signal));
