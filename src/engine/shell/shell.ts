import { messageOf, throwIfCancelled } from '../../base/errors.ts';
import type { ShellResult } from '../../protocol/api.ts';
import type { JobSettings } from '../jobs/job-places.ts';
import type { Services } from '../services.ts';
import { splitOnce, type Command, type ShellContext } from './command.ts';
import { curl } from './curl.ts';
import { pinotAdmin } from './pinot-admin.ts';
import { parseScript } from './script.ts';

const COMMANDS = new Map<string, Command>([
  ['curl', curl],
  ['pinot-admin.sh', pinotAdmin],
  ['pinot-admin', pinotAdmin],
]);

/** Runs commands in turn until one fails. A failure is an exit code and a message; only cancelling rejects. */
export async function runShell(services: Services, command: string, settings: JobSettings): Promise<ShellResult> {
  let commands: string[][];
  try {
    commands = parseScript(command);
  } catch (error) {
    return { exitCode: 2, output: `${messageOf(error)}\n` };
  }
  let output = '';
  for (const words of commands) {
    throwIfCancelled(settings.signal);
    const result = await runCommand({ ...settings, services }, words);
    output += output === '' || output.endsWith('\n') ? result.output : `\n${result.output}`;
    if (result.exitCode !== 0) return { exitCode: result.exitCode, output };
  }
  return { exitCode: 0, output };
}

async function runCommand(context: ShellContext, [program, ...args]: readonly string[]): Promise<ShellResult> {
  const [path, assigned] = splitOnce(program, '=');
  const name = path.slice(path.lastIndexOf('/') + 1);
  const command = assigned === undefined ? COMMANDS.get(name) : undefined;
  if (!command) {
    const cause = assigned === undefined ? 'command not found' : 'variables are not supported';
    return { exitCode: 127, output: `${name}: ${cause}. This shell runs curl and pinot-admin.sh.\n` };
  }
  try {
    return await command(context, args);
  } catch (error) {
    throwIfCancelled(context.signal);
    return { exitCode: 1, output: `${name}: ${messageOf(error)}\n` };
  }
}
