/** Some terms. */
export interface Terms {
  readonly kind: 'terms';
  /** What all of them start with, so that an index need not try the others. */
  readonly prefix: string;
  /** Absent if `prefix` is the only one. */
  readonly test?: (term: string) => boolean;
}

/** Words near each other. */
export interface Phrase {
  readonly kind: 'phrase';
  readonly words: readonly Terms[];
  /** Where each belongs. They ascend, and skip the places of stop words. */
  readonly offsets: readonly number[];
  readonly slop: number;
  /** What the slop counts: moves from the offsets; or other words between, with these in order or in any. */
  readonly measure: 'moves' | 'ordered' | 'unordered';
}

/** True if all of `must` are, none of `mustNot`, and at least `minimum` of `should`. */
export interface Clauses {
  readonly kind: 'clauses';
  readonly must: readonly TextQuery[];
  readonly should: readonly TextQuery[];
  readonly mustNot: readonly TextQuery[];
  readonly minimum: number;
}

export type TextQuery = Terms | Phrase | Clauses;

export const EVERYTHING: Clauses = { kind: 'clauses', must: [], should: [], mustNot: [], minimum: 0 };
export const NOTHING: Clauses = { ...EVERYTHING, minimum: 1 };

export function includes({ prefix, test }: Terms, term: string): boolean {
  return test ? term !== '' && term.startsWith(prefix) && test(term) : term === prefix;
}

export function hasPhrase(query: TextQuery): boolean {
  if (query.kind !== 'clauses') return query.kind === 'phrase';
  return [...query.must, ...query.should, ...query.mustNot].some(hasPhrase);
}
