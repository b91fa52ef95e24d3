import { TastevinError } from '../../../base/errors.ts';

/** A set of texts. Equal ones are the same object, so each is also a state of an automaton that is built as it runs. */
export interface Pattern {
  readonly id: number;
  readonly acceptsEmpty: boolean;
  readonly shape: Shape;
  /** What is left to match after a code point. */
  readonly next: Map<number, Pattern>;
}

type Shape =
  | { readonly kind: 'empty' }
  | { readonly kind: 'range'; readonly low: number; readonly high: number }
  | { readonly kind: 'or' | 'and'; readonly parts: readonly Pattern[] }
  | { readonly kind: 'not'; readonly body: Pattern }
  | { readonly kind: 'then'; readonly head: Pattern; readonly tail: Pattern }
  | { readonly kind: 'repeat'; readonly body: Pattern; readonly min: number; readonly max: number };

/** States, their parts and their transitions, for all the patterns of a query: some tens of megabytes. */
const MAX_SIZE = 1_000_000;
const STATE_SIZE = 5;

/**
 * Makes patterns and matches them by derivatives, which never backtrack. No regular expression library would do, since
 * Lucene's syntax has intersection and complement.
 */
export class Automaton {
  private readonly known = new Map<string, Pattern>();
  private size = 0;
  readonly empty = this.intern('', true, { kind: 'empty' });
  readonly nothing = this.intern('or', false, { kind: 'or', parts: [] });
  readonly anyCharacter = this.range(0, 0x10_ffff);
  readonly anything = this.repeat(this.anyCharacter, 0, Infinity);

  range(low: number, high = low): Pattern {
    return this.intern(`${low}-${high}`, false, { kind: 'range', low, high });
  }

  text(text: string): Pattern {
    return this.sequence(Array.from(text, (character) => this.range(character.codePointAt(0)!)));
  }

  sequence(parts: readonly Pattern[]): Pattern {
    return parts.reduceRight((tail, head) => this.concatenate(head, tail), this.empty);
  }

  combine(kind: 'or' | 'and', patterns: readonly Pattern[]): Pattern {
    const flat = patterns.flatMap((pattern) => (pattern.shape.kind === kind ? pattern.shape.parts : [pattern]));
    this.grow(flat.length);
    const decisive = kind === 'or' ? this.anything : this.nothing;
    if (flat.includes(decisive)) return decisive;
    const parts = [...new Set(flat)].sort((a, b) => a.id - b.id);
    if (parts.length === 1) return parts[0];
    const acceptsEmpty = parts[kind === 'or' ? 'some' : 'every']((part) => part.acceptsEmpty);
    return this.intern(kind + parts.map(({ id }) => id).join(), acceptsEmpty, { kind, parts });
  }

  not(body: Pattern): Pattern {
    return this.intern(`~${body.id}`, !body.acceptsEmpty, { kind: 'not', body });
  }

  repeat(body: Pattern, least: number, max: number): Pattern {
    if (max === 0) return this.empty;
    const min = body.acceptsEmpty ? 0 : least;
    return this.intern(`${body.id}{${min},${max}`, min === 0, { kind: 'repeat', body, min, max });
  }

  matches(pattern: Pattern, text: string): boolean {
    let state = pattern;
    for (const character of text) {
      if (state === this.nothing || state === this.anything) break;
      state = this.after(state, character.codePointAt(0)!);
    }
    return state.acceptsEmpty;
  }

  /** What every match starts with, as far as the pattern spells it out. */
  prefixOf(pattern: Pattern): string {
    let prefix = '';
    for (let { shape } = pattern; shape.kind === 'then'; shape = shape.tail.shape) {
      const first = shape.head.shape;
      if (first.kind !== 'range' || first.low !== first.high) break;
      prefix += String.fromCodePoint(first.low);
    }
    return prefix;
  }

  private concatenate(head: Pattern, tail: Pattern): Pattern {
    if (head === this.nothing || tail === this.nothing) return this.nothing;
    if (head === this.empty || tail === this.empty) return head === this.empty ? tail : head;
    return this.intern(`${head.id} ${tail.id}`, head.acceptsEmpty && tail.acceptsEmpty, { kind: 'then', head, tail });
  }

  private after(pattern: Pattern, codePoint: number): Pattern {
    let state = pattern.next.get(codePoint);
    if (!state) {
      this.grow(1);
      pattern.next.set(codePoint, (state = this.derive(pattern.shape, codePoint)));
    }
    return state;
  }

  private derive(shape: Shape, codePoint: number): Pattern {
    const after = (part: Pattern): Pattern => this.after(part, codePoint);
    switch (shape.kind) {
      case 'empty':
        return this.nothing;
      case 'range':
        return codePoint >= shape.low && codePoint <= shape.high ? this.empty : this.nothing;
      case 'or':
      case 'and':
        return this.combine(shape.kind, shape.parts.map(after));
      case 'not':
        return this.not(after(shape.body));
      case 'then': {
        const inHead = this.concatenate(after(shape.head), shape.tail);
        return shape.head.acceptsEmpty ? this.combine('or', [inHead, after(shape.tail)]) : inHead;
      }
      case 'repeat':
        return this.concatenate(after(shape.body), this.repeat(shape.body, Math.max(shape.min - 1, 0), shape.max - 1));
    }
  }

  private intern(key: string, acceptsEmpty: boolean, shape: Shape): Pattern {
    let pattern = this.known.get(key);
    if (!pattern) {
      this.grow(STATE_SIZE);
      this.known.set(key, (pattern = { id: this.known.size, acceptsEmpty, shape, next: new Map() }));
    }
    return pattern;
  }

  private grow(size: number): void {
    if ((this.size += size) <= MAX_SIZE) return;
    const remedy = 'Use fewer of them, or fewer repeats and wildcards in each.';
    throw new TastevinError('LIMIT_EXCEEDED', `The patterns of a TEXT_MATCH query are too complex. ${remedy}`);
  }
}
