import { MAX_NESTING, mistakeAt } from '../mistake.ts';
import type { Automaton, Pattern } from './automaton.ts';

/** Pairs of the first and last character of a range. */
const NAMED_CLASSES = new Map([
  ['d', ['09']],
  ['s', ['\t\n', '\r\r', '  ']],
  ['w', ['az', 'AZ', '09', '__']],
]);

/** Reads Lucene's syntax, in which a pattern matches a whole term and `^` and `$` are ordinary characters. */
export function parseRegExp(source: string, automaton: Automaton): Pattern {
  return source === '' ? automaton.empty : new RegExpParser(source, automaton).whole();
}

class RegExpParser {
  private at = 0;

  constructor(
    private readonly source: string,
    private readonly make: Automaton,
  ) {}

  whole(): Pattern {
    const pattern = this.alternatives(0);
    return this.at === this.source.length ? pattern : this.fail('This parenthesis closes nothing.');
  }

  private alternatives(depth: number): Pattern {
    return this.joined('or', /\|/y, () => this.joined('and', /&/y, () => this.sequence(depth)));
  }

  private joined(kind: 'or' | 'and', separator: RegExp, part: () => Pattern): Pattern {
    const parts = [part()];
    while (this.take(separator)) parts.push(part());
    return this.make.combine(kind, parts);
  }

  private sequence(depth: number): Pattern {
    const parts = [this.repeated(depth)];
    while (this.take(/(?=[^)|&])/y)) parts.push(this.repeated(depth));
    return this.make.sequence(parts);
  }

  private repeated(depth: number): Pattern {
    let pattern = this.atom(depth);
    for (let found; (found = this.take(/[?*+]|\{(\d+)(?:,(\d*))?\}/y));) {
      const [sign, least, most = least] = found;
      const min = sign === '+' ? 1 : Number(least ?? 0);
      const max = sign === '?' ? 1 : Number(most || Infinity);
      if (min > max) this.fail('The least count of a repeat is above the greatest.');
      pattern = this.make.repeat(pattern, min, max);
    }
    if (this.source[this.at] === '{') this.fail('Write a repeat as {2}, {2,} or {2,5}.');
    return pattern;
  }

  private atom(depth: number): Pattern {
    const { make } = this;
    if (depth > MAX_NESTING) this.fail(`A pattern may be nested ${MAX_NESTING} deep.`);
    switch (this.take(/\(\)|[~.#@"(<[]/y)?.[0]) {
      case '~':
        return make.not(this.atom(depth + 1));
      case '.':
        return make.anyCharacter;
      case '#':
        return make.nothing;
      case '@':
        return make.anything;
      case '()':
        return make.empty;
      case '"':
        return make.text((this.take(/([^"]*)"/y) ?? this.fail('A quote is never closed.'))[1]);
      case '(': {
        const inner = this.alternatives(depth + 1);
        return this.take(/\)/y) ? inner : this.fail('A parenthesis is never closed.');
      }
      case '<': {
        const [, from, to] = this.take(/(\d{1,10})-(\d{1,10})>/y) ?? this.fail('Write a range of numbers as <1-20>.');
        return this.numbers(from, to);
      }
      case '[':
        return this.characterClass();
      default:
        return this.namedClass() ?? make.range(this.character());
    }
  }

  private characterClass(): Pattern {
    const isNegated = this.take(/\^/y);
    const members: Pattern[] = [];
    do members.push(this.namedClass() ?? this.characterRange());
    while (!this.take(/\]/y));
    const any = this.make.combine('or', members);
    return isNegated ? this.allBut(any) : any;
  }

  private characterRange(): Pattern {
    const low = this.character();
    const high = this.take(/-/y) ? this.character() : low;
    return low <= high ? this.make.range(low, high) : this.fail('A range of characters runs backward.');
  }

  private namedClass(): Pattern | undefined {
    const letter = this.take(/\\([a-zA-Z])/y)?.[1];
    if (letter === undefined) return undefined;
    const ranges = NAMED_CLASSES.get(letter.toLowerCase()) ?? this.fail(`There is no class \\${letter}.`);
    const members = ranges.map((ends) => this.make.range(ends.charCodeAt(0), ends.charCodeAt(1)));
    const any = this.make.combine('or', members);
    return NAMED_CLASSES.has(letter) ? any : this.allBut(any);
  }

  private allBut(characters: Pattern): Pattern {
    return this.make.combine('and', [this.make.anyCharacter, this.make.not(characters)]);
  }

  /** Bounds of one length ask for exactly that many digits. Otherwise there may be any number of leading zeros. */
  private numbers(from: string, to: string): Pattern {
    const [low, high] = [Number(from), Number(to)].sort((a, b) => a - b);
    if (from.length === to.length) return this.digits(low, high, from.length);
    const widths = Array.from(String(high), (_, i) => this.digits(low, high, i + 1));
    return this.make.sequence([this.make.repeat(this.make.text('0'), 0, Infinity), this.make.combine('or', widths)]);
  }

  /** The numbers from `low` to `high` that can be written with `width` digits. */
  private digits(low: number, high: number, width: number): Pattern {
    const { make } = this;
    if (high < 0 || low >= 10 ** width) return make.nothing;
    if (low <= 0 && high >= 10 ** width - 1) return make.repeat(make.range(0x30, 0x39), width, width);
    const unit = 10 ** (width - 1);
    const startingWith = (digit: number): Pattern =>
      make.sequence([make.text(String(digit)), this.digits(low - digit * unit, high - digit * unit, width - 1)]);
    return make.combine('or', [...Array(10).keys()].map(startingWith));
  }

  private character(): number {
    return (this.take(/\\(.)|([^\\])/suy) ?? this.fail('It stops too soon.')).findLast(Boolean)!.codePointAt(0)!;
  }

  private take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at;
    const found = token.exec(this.source);
    if (found) this.at = token.lastIndex;
    return found;
  }

  private fail(problem: string): never {
    throw mistakeAt(`regular expression /${this.source.slice(0, 100)}/`, this.source, this.at, problem);
  }
}
