import { TastevinError } from '../../../base/errors.ts';
import { tokenize } from './tokenizer.ts';

/** The settings of Pinot's text index. Those at their defaults are left out. */
export interface TextOptions {
  readonly caseSensitive?: boolean;
  readonly stopWordsInclude?: readonly string[];
  readonly stopWordsExclude?: readonly string[];
  readonly useANDForMultiTermQueries?: boolean;
  readonly enablePrefixSuffixMatchingInPhraseQueries?: boolean;
  readonly luceneAnalyzerClass?: string;
  readonly luceneQueryParserClass?: string;
}

export interface Analyzer {
  /** The term at each position. A stop word keeps its position, as ''. */
  terms(text: string): string[];
  /** What becomes of a pattern or a bound, which is not cut into words. */
  normalize(text: string): string;
}

const STOP_WORDS = (
  'a an and are as at be but by for if in into is it no not of on or such than that the their then there these they ' +
  'this those to was will with'
).split(' ');

/** Java's whitespace leaves out the spaces that do not break. */
const BETWEEN_SPACES = /(?:\S|[\u00a0\u2007\u202f\ufeff]){1,255}/gu;

export function analyzerFor(options: TextOptions): Analyzer {
  const name = options.luceneAnalyzerClass?.split('.').at(-1) ?? 'StandardAnalyzer';
  switch (name) {
    case 'StandardAnalyzer':
    case 'CaseAwareStandardAnalyzer':
      return standardAnalyzer(options);
    case 'KeywordAnalyzer':
      return { terms: (text) => [text], normalize: String };
    case 'WhitespaceAnalyzer':
      return { terms: (text) => text.match(BETWEEN_SPACES) ?? [], normalize: String };
    case 'SimpleAnalyzer':
      return { terms: (text) => lowerCase(text).match(/\p{L}{1,255}/gu) ?? [], normalize: lowerCase };
    default: {
      const known = 'StandardAnalyzer, KeywordAnalyzer, WhitespaceAnalyzer and SimpleAnalyzer';
      throw new TastevinError('NOT_SUPPORTED', `The analyzer ${name} is not supported. Tastevin has ${known}.`);
    }
  }
}

function standardAnalyzer({ caseSensitive, stopWordsInclude = [], stopWordsExclude = [] }: TextOptions): Analyzer {
  const normalize = caseSensitive ? String : lowerCase;
  const listed = [...STOP_WORDS, ...stopWordsInclude].filter((word) => !stopWordsExclude.includes(word));
  const stopWords = new Set(listed.map((word) => normalize(word)));
  return { terms: (text) => tokenize(normalize(text)).map((term) => (stopWords.has(term) ? '' : term)), normalize };
}

/** A character at a time, as Lucene does it: two letters come out otherwise when the whole text is looked at. */
function lowerCase(text: string): string {
  return text.replace(/[İΣ]/g, (letter) => (letter === 'Σ' ? 'σ' : 'i')).toLowerCase();
}
