import { TastevinError } from '../../../base/errors.ts';
import { badArgument } from '../../definition.ts';
import { MAX_CONDITIONS, MAX_NESTING, mistakeAt } from '../mistake.ts';
import { analyzerFor, type Analyzer, type TextOptions } from './analyzer.ts';
import { Automaton } from './automaton.ts';
import { lex, unescaped, type Token, type TokenKind } from './lexer.ts';
import { parseRegExp } from './parse-regexp.ts';
import { EVERYTHING, includes, NOTHING, type Phrase, type Terms, type TextQuery } from './query.ts';
import { syntaxOf, type Syntax } from './syntax.ts';
import { between, exactly, matching, resembling, startingWith, type Bound } from './terms.ts';

const MAX_QUERY_LENGTH = 65_536;
const MAX_PATTERN_LENGTH = 1000;
const MAX_EDITS = 2;

interface Clause {
  readonly query: TextQuery;
  role: 'must' | 'should' | 'mustNot';
}

/** Reads the query and the options of a TEXT_MATCH, for a column whose index has the given settings. */
export function parseTextQuery(text: string, options: string, index: TextOptions): TextQuery {
  if (text.length > MAX_QUERY_LENGTH) throw badArgument(`A text query may have ${MAX_QUERY_LENGTH} characters.`);
  return new QueryParser(text, syntaxOf(options, index), analyzerFor(index)).whole();
}

/** A part of the query that has only stop words is undefined, and its clause is dropped. */
class QueryParser {
  private tokens: readonly Token[] = [];
  private at = 0;
  private wordCount = 0;
  private isInPhrase = false;
  /** The clauses of each group as written, and the terms that have a wildcard, for reading them again as a phrase. */
  private readonly written = new Map<TextQuery, readonly Clause[]>();
  private readonly wildcards = new Set<TextQuery>();
  private readonly automaton = new Automaton();

  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private readonly analyzer: Analyzer,
  ) {}

  whole(): TextQuery {
    if (this.syntax.parser === 'MATCHPHRASE') return this.plainPhrase();
    const query = this.parse(lex(this.text)) ?? NOTHING;
    const parts = this.written.get(query)?.map((clause) => clause.query) ?? [];
    const isWord = (part: TextQuery): part is Terms =>
      part.kind === 'terms' && (!part.test || this.wildcards.has(part));
    const isPhrase = this.syntax.joinsWildcards && parts.some((part) => this.wildcards.has(part));
    return isPhrase && parts.every(isWord) ? inARow(parts, 0, true) : query;
  }

  private parse(tokens: readonly Token[]): TextQuery | undefined {
    [this.tokens, this.at] = [tokens, 0];
    const query = this.group(0);
    if (!this.accept('end')) this.fail('This parenthesis closes nothing.');
    return query;
  }

  /** Lucene's operators have no precedence: each only marks the clauses beside it as needed, optional or forbidden. */
  private group(depth: number): TextQuery | undefined {
    if (depth > MAX_NESTING) this.fail(`Parentheses may be nested ${MAX_NESTING} deep.`);
    const { requiresAll } = this.syntax;
    const clauses: Clause[] = [];
    const first = this.at;
    do {
      const joiner = this.at === first ? undefined : (this.accept('and') ?? this.accept('or'))?.kind;
      const last = clauses.at(-1);
      if (last && last.role !== 'mustNot' && joiner === 'and') last.role = 'must';
      if (last && last.role !== 'mustNot' && joiner === 'or' && requiresAll) last.role = 'should';
      const words = joiner ? undefined : this.plainWords();
      if (words) {
        clauses.push(...words.map((query): Clause => ({ query, role: requiresAll ? 'must' : 'should' })));
        continue;
      }
      const sign = (this.accept('required') ?? this.accept('not'))?.kind;
      const query = this.clause(depth);
      const isNeeded = requiresAll ? joiner !== 'or' : joiner === 'and' || sign === 'required';
      if (query) clauses.push({ query, role: sign === 'not' ? 'mustNot' : isNeeded ? 'must' : 'should' });
    } while (!this.isAt(0, 'close', 'end'));
    return this.combine(clauses);
  }

  /** Two or more words that no operator touches are analyzed together, and each of their terms is a clause. */
  private plainWords(): Terms[] | undefined {
    if (this.syntax.parser === 'STANDARD') return undefined;
    let count = 0;
    while (this.isAt(count, 'term') && !this.isAt(count + 1, 'and', 'or', 'colon', 'boost', 'slop')) count++;
    if (count < 2) return undefined;
    const words = this.tokens.slice(this.at, (this.at += count)).map(({ text }) => unescaped(text));
    return this.analyze(words.join(' ')).words;
  }

  private combine(clauses: readonly Clause[]): TextQuery | undefined {
    if (clauses.length === 0) return undefined;
    if (clauses.length === 1 && clauses[0].role !== 'mustNot') return clauses[0].query;
    const [must, should, mustNot] = ['must', 'should', 'mustNot'].map((wanted) =>
      clauses.filter(({ role }) => role === wanted).map(({ query }) => query),
    );
    const asked = this.syntax.parser === 'MATCH' ? minimumOf(this.syntax.minimumShouldMatch, should.length) : 0;
    const query = {
      kind: 'clauses',
      must,
      should,
      mustNot,
      minimum: Math.max(asked, must.length > 0 ? 0 : 1),
    } as const;
    this.written.set(query, clauses);
    return query;
  }

  private clause(depth: number): TextQuery | undefined {
    if (this.isAt(1, 'colon')) {
      this.fail('A query searches only its column, so it names no field. For a plain colon write \\:.');
    }
    const token = this.tokens[this.at++];
    if (token.kind === 'open') {
      const inner = this.group(depth + 1);
      if (!this.accept('close')) this.fail('This parenthesis is never closed.', token);
      this.accept('boost');
      return inner;
    }
    const boost = this.accept('boost');
    const slop = token.kind === 'range' ? undefined : this.accept('slop');
    if (!boost) this.accept('boost');
    return this.leaf(token, slop);
  }

  private leaf(token: Token, slop: Token | undefined): TextQuery | undefined {
    const { kind, text } = token;
    switch (kind) {
      case 'all':
        return EVERYTHING;
      case 'term':
      case 'bare': {
        const word = kind === 'bare' ? text[0] : unescaped(text);
        if (slop) return this.counted(this.fuzzy(this.analyzer.normalize(word), slop));
        const role = this.syntax.requiresAll ? 'must' : 'should';
        return this.combine(this.analyze(word).words.map((query) => ({ query, role })));
      }
      case 'quoted': {
        const distance = Math.trunc(numberIn(slop) ?? this.syntax.slop);
        const inner = unescaped(text.slice(1, -1));
        return this.syntax.parser === 'COMPLEX'
          ? this.complexPhrase(inner, distance, token)
          : this.phrase(inner, distance);
      }
      case 'wildcard':
      case 'regexp':
        if (text.length > MAX_PATTERN_LENGTH) this.fail(`A pattern may have ${MAX_PATTERN_LENGTH} characters.`, token);
        return this.counted(kind === 'wildcard' ? this.wildcard(text) : this.regExp(text.slice(1, -1)));
      case 'range': {
        const [low, high] = token.groups;
        return this.counted(between(this.bound(low, text.startsWith('[')), this.bound(high, text.endsWith(']'))));
      }
      default:
        return this.fail('Expected a word, a "phrase", a /pattern/, a [range] or a group in parentheses.', token);
    }
  }

  private fuzzy(word: string, slop: Token): Terms {
    const amount = numberIn(slop) ?? this.syntax.fuzziness;
    if (amount > 1 && !Number.isInteger(amount)) this.fail('Expected a whole number of edits, as in word~1.', slop);
    // Below 1 it is the share of the word that must be alike, which Lucene works out in single precision.
    const edits = amount > 0 && amount < 1 ? (1 - Math.fround(amount)) * Array.from(word).length : amount;
    return resembling(word, Math.min(Math.trunc(edits), MAX_EDITS), this.syntax.fuzzyPrefixLength);
  }

  private regExp(source: string): Terms {
    return matching(parseRegExp(this.analyzer.normalize(source), this.automaton), this.automaton);
  }

  private wildcard(text: string): Terms {
    const { automaton } = this;
    const pieces = text.match(/[*?]|(?:\\.|[^*?])+/gs)!.map((piece) => {
      if (piece === '*' || piece === '?') return [piece === '*' ? automaton.anything : automaton.anyCharacter];
      return Array.from(this.analyzer.normalize(unescaped(piece)), (character) => automaton.text(character));
    });
    const terms = matching(automaton.sequence(pieces.flat()), automaton);
    this.wildcards.add(terms);
    return terms;
  }

  private bound(text: string, isIncluded: boolean): Bound | undefined {
    if (text === '*') return undefined;
    return { term: this.analyzer.normalize(unescaped(text.replace(/^"(.+)"$/s, '$1'))), isIncluded };
  }

  private phrase(text: string, slop: number): TextQuery | undefined {
    const { words, positions } = this.analyze(text);
    if (words.length < 2) return words[0];
    const offsets = this.syntax.countsStopWords ? positions : [...words.keys()];
    return { kind: 'phrase', words, offsets, slop, measure: 'moves' };
  }

  /** Pinot's MATCHPHRASE parser knows no operators. */
  private plainPhrase(): TextQuery {
    const { words } = this.analyze(this.text);
    if (words.length === 0) return NOTHING;
    if (this.syntax.endsInPrefix) words.push(startingWith(words.pop()!.prefix));
    return inARow(words, this.syntax.slop, this.syntax.isOrdered);
  }

  /** In a phrase of the COMPLEX parser, a word may be any pattern, or a choice in parentheses. */
  private complexPhrase(text: string, slop: number, quoted: Token): TextQuery | undefined {
    if (this.isInPhrase) this.fail('A phrase cannot hold another.', quoted);
    const [tokens, at] = [this.tokens, this.at];
    this.isInPhrase = true;
    const inner = this.parse(lex(text).map((token) => ({ ...token, start: quoted.start + 1 + token.start })));
    [this.tokens, this.at, this.isInPhrase] = [tokens, at, false];
    if (inner?.kind !== 'clauses') return inner;
    const partsOf = (group: TextQuery): Terms[] => {
      const clauses = this.written.get(group);
      if (clauses?.every(({ role }) => role !== 'mustNot')) return clauses.map(({ query }) => choiceOf(query));
      throw new TastevinError(
        'NOT_SUPPORTED',
        'NOT, - and *:* are not supported inside a phrase. Put them outside it.',
      );
    };
    const choiceOf = (query: TextQuery): Terms => {
      if (query.kind === 'terms') return query;
      const choices = partsOf(query);
      return { kind: 'terms', prefix: '', test: (term) => choices.some((choice) => includes(choice, term)) };
    };
    return inARow(partsOf(inner), slop, this.syntax.isOrdered);
  }

  private analyze(text: string): { words: Terms[]; positions: number[] } {
    const terms = this.analyzer.terms(text);
    const positions = [...terms.keys()].filter((position) => terms[position] !== '');
    return { words: positions.map((position) => this.counted(exactly(terms[position]))), positions };
  }

  private counted(terms: Terms): Terms {
    if (++this.wordCount > MAX_CONDITIONS) throw badArgument(`A text query may have ${MAX_CONDITIONS} words.`);
    return terms;
  }

  private isAt(ahead: number, ...kinds: TokenKind[]): boolean {
    return kinds.includes(this.tokens[this.at + ahead]?.kind);
  }

  private accept(kind: TokenKind): Token | undefined {
    return this.isAt(0, kind) ? this.tokens[this.at++] : undefined;
  }

  private fail(problem: string, token = this.tokens[this.at]): never {
    throw mistakeAt('text query', this.text, token.start, problem);
  }
}

function inARow(words: readonly Terms[], slop: number, isOrdered: boolean): Phrase {
  return { kind: 'phrase', words, offsets: [...words.keys()], slop, measure: isOrdered ? 'ordered' : 'unordered' };
}

/** Lucene passes over anything else after a tilde. */
function numberIn(slop: Token | undefined): number | undefined {
  return slop && /^~(?:\d+\.?\d*|\.\d+)$/.test(slop.text) ? Number(slop.text.slice(1)) : undefined;
}

/** A count or a percentage of the optional clauses that must match or, if it is not positive, that may fail. */
function minimumOf(asked: string, count: number): number {
  const amount = Number.parseInt(asked, 10);
  if (asked.endsWith('%')) return Math.floor((count * (amount > 0 ? amount : 100 + amount)) / 100);
  return amount > 0 ? Math.min(amount, count) : count + amount;
}
