// Rows of values, such as `(a, b)`. Comparisons of them are written out in terms of their cells.
import { makeCall } from './limits.ts';
import { errorAt } from './place.ts';
import type { Span, Syntax } from './syntax.ts';

export function isRow(syntax: Syntax): boolean {
  return syntax.kind === 'call' && syntax.name.toLowerCase() === 'row';
}

/** Any other expression is a row of one cell. */
export function cellsOf(syntax: Syntax): readonly Syntax[] {
  return syntax.kind === 'call' && isRow(syntax) ? syntax.args : [syntax];
}

/** The first pair of cells that differ decides the order. */
export function compareRows(operator: string, left: Syntax, right: Syntax, span: Span): Syntax {
  const [a, b] = [cellsOf(left), cellsOf(right)];
  if (a.length !== b.length || a.length === 0) {
    throw errorAt(right, 'SQL_VALIDATION', `A row of ${a.length} values cannot be compared with one of ${b.length}.`);
  }
  const call = (name: string, ...args: Syntax[]): Syntax => makeCall(name, args, span);
  if (operator === '=' || operator === '<>') {
    return joined(
      operator === '=' ? 'and' : 'or',
      a.map((cell, i) => call(operator, cell, b[i])),
      span,
    );
  }
  let rest = call(operator, a[a.length - 1], b[a.length - 1]);
  for (let i = a.length - 2; i >= 0; i--) {
    rest = call('or', call(operator[0], a[i], b[i]), call('and', call('=', a[i], b[i]), rest));
  }
  return rest;
}

export function joined(name: 'and' | 'or', operands: readonly Syntax[], span: Span): Syntax {
  return operands.length === 1 ? operands[0] : makeCall(name, operands, span);
}
