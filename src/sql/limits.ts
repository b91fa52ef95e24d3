import { errorAt } from './place.ts';
import type { CallSyntax, Span, Syntax } from './syntax.ts';

/** In UTF-16 units. */
export const MAX_SQL_LENGTH = 2_000_000;
/** A chain of ANDs or ORs is one level. Deeper plans would overflow the stack as they are sent to a worker. */
const MAX_NESTING = 250;
/** A SELECT becomes several nodes of a plan. */
export const LEVELS_PER_SELECT = 5;
/** Some forms repeat an operand, so a short text can stand for a vast expression. */
const MAX_EXPRESSION_SIZE = 1_000_000;

export function checkNesting(depth: number, span: Span): void {
  if (depth <= MAX_NESTING) return;
  throw errorAt(span, 'LIMIT_EXCEEDED', 'The query is nested too deeply. Flatten it, or split it into steps.');
}

export function checkSize(size: number, span: Span): void {
  if (size <= MAX_EXPRESSION_SIZE) return;
  const message = `Written out, the query has over ${MAX_EXPRESSION_SIZE} parts. Compute inner ones in a subquery.`;
  throw errorAt(span, 'LIMIT_EXCEEDED', message);
}

/** Makes a call node within the limits, so that every later walk of the tree is bounded. */
export function makeCall(
  name: string,
  args: readonly Syntax[],
  { start, end }: Span,
  modifiers: Pick<CallSyntax, 'isDistinct' | 'filter'> = {},
): CallSyntax {
  let [depth, size] = [1, 1];
  for (const child of modifiers.filter ? [...args, modifiers.filter] : args) {
    if (child.kind === 'call') depth = Math.max(depth, child.depth + 1);
    size += child.kind === 'call' ? child.size : 1;
  }
  checkNesting(depth, { start, end });
  checkSize(size, { start, end });
  return {
    kind: 'call',
    name,
    args,
    isDistinct: modifiers.isDistinct,
    filter: modifiers.filter,
    start,
    end,
    depth,
    size,
  };
}
