import type { Automaton, Pattern } from './automaton.ts';
import type { Terms } from './query.ts';

export function exactly(term: string): Terms {
  return { kind: 'terms', prefix: term };
}

export function startingWith(prefix: string): Terms {
  return { kind: 'terms', prefix, test: () => true };
}

export function matching(pattern: Pattern, automaton: Automaton): Terms {
  return { kind: 'terms', prefix: automaton.prefixOf(pattern), test: (term) => automaton.matches(pattern, term) };
}

export interface Bound {
  readonly term: string;
  readonly isIncluded: boolean;
}

/** An end with no bound is open. */
export function between(low: Bound | undefined, high: Bound | undefined): Terms {
  const passes = (term: string, bound: Bound | undefined, side: number): boolean =>
    !bound || (term === bound.term ? bound.isIncluded : compareCodePoints(term, bound.term) * side > 0);
  return { kind: 'terms', prefix: '', test: (term) => passes(term, low, 1) && passes(term, high, -1) };
}

/** Lucene sorts terms by their UTF-8. */
function compareCodePoints(a: string, b: string): number {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/** The terms that share the word's first characters, and are a few insertions, deletions, changes or swaps from it. */
export function resembling(word: string, edits: number, prefixLength: number): Terms {
  const characters = Array.from(word);
  const prefix = characters.slice(0, prefixLength).join('');
  const rest = characters.slice(prefixLength);
  return { kind: 'terms', prefix, test: (term) => isWithin(edits, rest, 0, Array.from(term.slice(prefix.length)), 0) };
}

/** There are at most two edits, so trying each kind at the first difference is quicker than a table of distances. */
function isWithin(edits: number, a: readonly string[], fromA: number, b: readonly string[], fromB: number): boolean {
  if (Math.abs(a.length - fromA - (b.length - fromB)) > edits) return false;
  let [i, j] = [fromA, fromB];
  while (i < a.length && a[i] === b[j]) [i, j] = [i + 1, j + 1];
  if (i === a.length || j === b.length) return true;
  return (
    edits > 0 &&
    (isWithin(edits - 1, a, i + 1, b, j + 1) ||
      isWithin(edits - 1, a, i + 1, b, j) ||
      isWithin(edits - 1, a, i, b, j + 1) ||
      (a[i] === b[j + 1] && a[i + 1] === b[j] && isWithin(edits - 1, a, i + 2, b, j + 2)))
  );
}
