import { distance } from 'fastest-levenshtein';
import { badArgument, checkedLength, plain, type FunctionFamily } from '../definition.ts';

/** The work is the product of the lengths, over 32. */
const MAX_COMPARED_PAIRS = 2 ** 32;

/** A piece of each length from 1 up. */
function pieces(text: string, longest: number, added: string, piece: (length: number) => string): string[] {
  const count = Math.max(0, Math.min(longest, text.length));
  checkedLength((count * (count + 1)) / 2 + count * added.length);
  return Array.from({ length: count }, (_, i) => piece(i + 1));
}

function ngrams(texts: readonly string[], shortest: number, longest = shortest): string[] {
  const found = new Set<string>();
  let extent = 0;
  for (const text of texts) {
    for (let length = Math.max(shortest, 1); length <= Math.min(longest, text.length); length++) {
      checkedLength((extent += length * (text.length - length + 1)));
      for (let end = length; end <= text.length; end++) found.add(text.slice(end - length, end));
    }
  }
  return [...found];
}

function hammingDistance(a: string, b: string): number {
  if (a.length !== b.length) return -1;
  let count = 0;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) count++;
  return count;
}

function editDistance(a: string, b: string): number {
  if (a.length * b.length <= MAX_COMPARED_PAIRS) return distance(a, b);
  throw badArgument(`Texts of ${a.length} and ${b.length} characters are too long to compare. Cut them with SUBSTR.`);
}

export const TEXT_PIECES: FunctionFamily = {
  title: 'Text pieces and likeness',
  scalars: [
    plain(
      'prefixes prefixesWithPrefix',
      'text STRING, longest INT, [before STRING] -> STRING_ARRAY',
      'The starts of the text, from one character up, each after `before`.',
      (text: string, longest: number, before = '') => pieces(text, longest, before, (n) => before + text.slice(0, n)),
    ),
    plain(
      'suffixes suffixesWithSuffix',
      'text STRING, longest INT, [after STRING] -> STRING_ARRAY',
      'The ends of the text, from one character up, each before `after`.',
      (text: string, longest: number, after = '') => pieces(text, longest, after, (n) => text.slice(-n) + after),
    ),
    plain(
      'uniqueNgrams generateUniqueNgrams',
      'text STRING, shortest INT, [longest INT] -> STRING_ARRAY',
      'The distinct runs of characters of one length, or of each length up to `longest`.',
      (text: string, shortest: number, longest?: number) => ngrams([text], shortest, longest),
    ),
    plain(
      'uniqueNgramsMV generateUniqueNgramsMV',
      'texts STRING_ARRAY, shortest INT, [longest INT] -> STRING_ARRAY',
      'The same, over several texts.',
      ngrams,
    ),
    plain(
      'hammingDistance',
      'a STRING, b STRING -> INT',
      'The number of places at which the texts differ, or -1 if their lengths do.',
      hammingDistance,
    ),
    plain(
      'levenshteinDistance',
      'a STRING, b STRING -> INT',
      'The fewest insertions, deletions and changes that turn one text into the other.',
      editDistance,
    ),
  ],
};
