import { analyzerFor, type Analyzer, type TextOptions } from './analyzer.ts';
import { parseTextQuery } from './parse-query.ts';
import { phraseOccurs } from './phrase.ts';
import { includes, type Terms, type TextQuery } from './query.ts';

export type TextRow = string | readonly string[];

export function textMatcher(text: string, options: string, index: TextOptions): (row: TextRow) => boolean {
  const [query, analyzer] = [parseTextQuery(text, options, index), analyzerFor(index)];
  return (row) => matchesTerms(query, termsOfRow(analyzer, row));
}

/** The terms of a row. Those of a multi-value row follow each other, so a phrase can span two values, as in Pinot. */
export function termsOfRow(analyzer: Analyzer, row: TextRow): string[] {
  return typeof row === 'string' ? analyzer.terms(row) : row.flatMap((text) => analyzer.terms(text));
}

function matchesTerms(query: TextQuery, terms: readonly string[]): boolean {
  if (query.kind === 'terms') return terms.some((term) => includes(query, term));
  if (query.kind === 'phrase') {
    const positions = new Map<Terms | string, number[]>();
    for (const word of query.words) {
      if (!positions.has(identityOf(word))) positions.set(identityOf(word), positionsOf(word, terms));
      if (positions.get(identityOf(word))!.length === 0) return false;
    }
    return phraseOccurs(
      query,
      query.words.map((word) => positions.get(identityOf(word))!),
    );
  }
  const matches = (part: TextQuery): boolean => matchesTerms(part, terms);
  let missing = query.minimum;
  return (
    query.must.every(matches) &&
    (missing === 0 || query.should.some((part) => matches(part) && --missing === 0)) &&
    !query.mustNot.some(matches)
  );
}

/** Equal for a repeated word, whose positions are then listed once. */
function identityOf(word: Terms): Terms | string {
  return word.test ? word : word.prefix;
}

function positionsOf(word: Terms, terms: readonly string[]): number[] {
  const positions: number[] = [];
  for (let i = 0; i < terms.length; i++) if (includes(word, terms[i])) positions.push(i);
  return positions;
}
