import type { Expr } from '../../expr/expression.ts';
import { constantsOf } from '../../functions/search/calls.ts';
import type { IndexMeta } from '../../segment/metadata.ts';
import type { PassedOver } from '../kind.ts';

/** If the predicate calls the named function on the index's column: the call's constants, or why it cannot be used. */
export function searchIn(predicate: Expr, name: string, index: IndexMeta): string[] | PassedOver | undefined {
  if (predicate.kind !== 'call' || predicate.name !== name) return undefined;
  if (predicate.args[0].kind !== 'column') return { passedOver: 'it searches the column itself, not an expression' };
  const { constants, settings } = constantsOf(predicate);
  if (settings === JSON.stringify(index.options)) return constants;
  return { passedOver: 'it was built with other settings, so reload the table' };
}

/** The parts of an index but those that a lookup does not need. */
export function partsBut(index: IndexMeta, unneeded: readonly string[]): string[] {
  return Object.keys(index.parts).filter((part) => !unneeded.includes(part));
}
