import { split } from 'shlex';
import { TastevinError } from '../../base/errors.ts';

const MAX_SCRIPT_LENGTH = 2 ** 20;

const OPERATORS = new Map([
  ['|', 'Pipes are not supported. Remove the | and what follows it.'],
  ['>', 'Redirection is not supported. To save a response in the workspace, use curl -o FILE.'],
  ['<', 'Redirection is not supported. Put the text in a workspace file, and use curl -d @FILE.'],
  ['&', 'Background commands are not supported. If the & is part of a URL, put the URL in quotes.'],
  ['`', 'Command substitution is not supported. Write the value itself.'],
  ['$(', 'Command substitution is not supported. Write the value itself.'],
]);

/** Quoted text, an escape, a line's end, an operator or one character. A pasted backslash may have spaces after it. */
const TOKEN = /\$'(?:[^'\\]|\\[^])*'|'[^']*'|"[^"\\]*(?:\\[^][^"\\]*)*"|\\[ \t\u00a0]*\n|\\[^]|&&|\$\(|[^]/y;

/** The words of each command in some shell lines. Nothing is expanded: `$HOME` and `*` are text. */
export function parseScript(written: string): string[][] {
  if (written.length > MAX_SCRIPT_LENGTH) {
    throw new TastevinError('LIMIT_EXCEEDED', 'The command is over 1 MiB. Put its data in a workspace file.');
  }
  const script = written.replace(/\r\n?/g, '\n');
  const commands = [''];
  for (let at = 0, isWordStart = true; at < script.length;) {
    TOKEN.lastIndex = at;
    const [token] = TOKEN.exec(script)!;
    const problem = problemWith(token, isWordStart);
    if (problem) {
      const line = script.slice(0, at).split('\n').length;
      throw new TastevinError('INVALID_CONFIG', `Line ${line}: ${problem}`, { line });
    }
    at += token.length;
    if (token === '#' && isWordStart) at = script.includes('\n', at) ? script.indexOf('\n', at) : script.length;
    else if (token === '\n' || token === ';' || token === '&&') commands.push('');
    else if (/^\\(?:\s*\n)?$/.test(token)) continue;
    else commands[commands.length - 1] += token.trim() === '' ? ' ' : token;
    isWordStart = token.trim() === '' || token === ';' || token === '&&';
  }
  return commands
    .map((command) => split(command))
    .map((words) => (words[0] === '$' ? words.slice(1) : words))
    .filter((words) => words.length > 0);
}

function problemWith(token: string, isWordStart: boolean): string | undefined {
  if (token === '"' || token === "'") return `The quote ${token} is never closed. Close it.`;
  if (isWordStart && /[‘’“”]/.test(token[0])) return `${token} is a typographic quote. Write ' or " in its place.`;
  return OPERATORS.get(token);
}
