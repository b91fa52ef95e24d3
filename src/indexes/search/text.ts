import { messageOf } from '../../base/errors.ts';
import { elementType } from '../../base/types.ts';
import { analyzerFor, type Analyzer, type TextOptions } from '../../functions/search/text/analyzer.ts';
import { termsOfRow, type TextRow } from '../../functions/search/text/match.ts';
import { parseTextQuery } from '../../functions/search/text/parse-query.ts';
import { phraseOccurs } from '../../functions/search/text/phrase.ts';
import { hasPhrase, type Clauses, type Phrase, type Terms, type TextQuery } from '../../functions/search/text/query.ts';
import type { IndexKind } from '../kind.ts';
import type { BitSet } from './bit-set.ts';
import { partsBut, searchIn } from './search-call.ts';
import { TermBuilder } from './term-builder.ts';
import { TermIndex, type Found } from './term-index.ts';

/** A term's place is its position among the words. The lookup is what the query is parsed from. */
export const TEXT_INDEX: IndexKind<TextOptions, undefined, Parameters<typeof parseTextQuery>> = {
  title: 'text index',

  async build({ name, options }, source) {
    if (!['STRING', 'JSON'].includes(elementType(source.meta(name).type)))
      return { passedOver: 'the column is not text' };
    let analyzer: Analyzer;
    try {
      analyzer = analyzerFor(options);
    } catch (error) {
      // The table still loads, and a search of the column says the same.
      return { passedOver: messageOf(error) };
    }
    const builder = new TermBuilder<TextRow>(await source.read(name));
    builder.documents.forEach((row, document) => {
      termsOfRow(analyzer, row).forEach((term, position) => {
        if (term !== '') builder.add(term, document, position);
      });
    });
    return { parts: builder.parts() };
  },

  plan(predicate, index) {
    const constants = searchIn(predicate, 'text_match', index);
    if (!Array.isArray(constants)) return constants;
    const lookup: Parameters<typeof parseTextQuery> = [constants[0], constants[1] ?? '', index.options];
    return { lookup, parts: partsBut(index, hasPhrase(parseTextQuery(...lookup)) ? [] : ['places']) };
  },

  rows(lookup, open) {
    const index = new TermIndex(open);
    return index.rowsOf(matching(parseTextQuery(...lookup), index));
  },
};

function matching(query: TextQuery, index: TermIndex): BitSet {
  if (query.kind === 'terms') return index.documentsOf(find(query, index));
  return query.kind === 'phrase' ? matchingPhrase(query, index) : matchingClauses(query, index);
}

function find({ prefix, test }: Terms, index: TermIndex): Found {
  return test ? index.findAll(prefix, test) : index.find(prefix);
}

function matchingPhrase(phrase: Phrase, index: TermIndex): BitSet {
  const documents = index.noDocuments().not();
  for (const word of phrase.words) documents.and(matching(word, index));
  const readers = phrase.words.map((word) => index.placesOf(find(word, index), documents));
  return documents.keep((document) =>
    phraseOccurs(
      phrase,
      readers.map((positionsIn) => positionsIn(document)),
    ),
  );
}

function matchingClauses({ must, should, mustNot, minimum }: Clauses, index: TermIndex): BitSet {
  // For each count, the documents that match at least so many of the optional clauses.
  const atLeast = [index.noDocuments().not(), ...Array.from({ length: minimum }, () => index.noDocuments())];
  for (const clause of minimum > 0 ? should : []) {
    const documents = matching(clause, index);
    for (let count = minimum; count > 0; count--) atLeast[count].or(documents.copy().and(atLeast[count - 1]));
  }
  const documents = atLeast[minimum];
  for (const clause of must) documents.and(matching(clause, index));
  for (const clause of mustNot) documents.and(matching(clause, index).not());
  return documents;
}
