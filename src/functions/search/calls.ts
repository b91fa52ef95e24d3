import { literal } from '../../expr/build.ts';
import type { Call, Expr } from '../../expr/expression.ts';

/** The kind of index whose settings shape each function's answers. */
export const SEARCH_KINDS: ReadonlyMap<string, string> = new Map([
  ['json_match', 'json'],
  ['jsonExtractIndex', 'json'],
  ['text_match', 'text'],
]);

/** The settings travel as a last argument, the only constant of type JSON, so the body needs no index. */
export function withSettings(call: Call, settings: unknown): Call {
  return { ...call, args: [...call.args, literal('JSON', JSON.stringify(settings))] };
}

/** A call's arguments after the first, and its settings as JSON. */
export function constantsOf({ args }: Call): { constants: string[]; settings: string } {
  const textsOf = (type: Expr['type']): string[] =>
    args.slice(1).flatMap((arg) => (arg.kind === 'literal' && arg.type === type ? [arg.value as string] : []));
  return { constants: textsOf('STRING'), settings: textsOf('JSON')[0] ?? '{}' };
}
