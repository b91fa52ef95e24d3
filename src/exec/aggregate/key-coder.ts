import type { SqlType } from '../../base/types.ts';
import { Growable, type Arena } from '../../kernels/arena.ts';
import { Interner } from '../vectors/interner.ts';
import { nonZero, zeroUnless } from '../vectors/masks.ts';
import { gather } from '../vectors/take.ts';
import { codedOf, favoursEntries, flatOf, idsAt, isShared, type Dictionary, type Ids } from '../vectors/vector.ts';
import type { Coded, Vector } from '../vectors/vector.ts';
import { flatKey } from '../vectors/words.ts';

/** Stands small integers in for the values of one key, null among them, across all batches. */
export interface KeyCoder {
  /** Every code so far is below it. Some such codes may stand for no row. */
  readonly size: number;
  /** Whether `size` is known from the start. */
  readonly isFixed: boolean;
  encode(vector: Vector, scratch: Arena): Ids;
  decode(codes: Ids, scratch: Arena): Vector;
}

/** `sample` is any batch of the key. */
export function coderFor(sample: Vector, arena: Arena, expected: number = 0): KeyCoder {
  return isShared(sample) ? sharedIds(sample.dictionary) : new InterningCoder(sample.type, arena, expected);
}

function sharedIds(dictionary: Dictionary): KeyCoder {
  return {
    size: dictionary.entries.length,
    isFixed: true,
    encode: (vector) => (vector as Coded).ids,
    decode: (codes) => codedOf(codes, dictionary),
  };
}

/** Code 0 is null. */
export class InterningCoder implements KeyCoder {
  readonly isFixed: boolean = false;
  readonly #interner: Interner;
  #hasNulls = false;
  /** The codes of the entries of the latest dictionary. */
  readonly #translation: Growable;
  #translated: Dictionary | undefined;

  constructor(type: SqlType, arena: Arena, expected: number = 0) {
    this.#interner = Interner.create(type, arena, expected);
    this.#translation = new Growable(arena);
  }

  get size(): number {
    return this.#interner.size;
  }

  /** Unless it may `add` values, one that it has not met gets code 0 too. */
  encode(vector: Vector, scratch: Arena, add: boolean = true): Ids {
    if (vector.kind !== 'coded' || (vector.dictionary !== this.#translated && !favoursEntries(vector))) {
      return idsAt(this.#intern(vector, add, scratch), vector.length);
    }
    if (vector.dictionary !== this.#translated) {
      const { entries } = vector.dictionary;
      this.#translation.write(0, this.#intern(entries, add, scratch), entries.length * 4);
      this.#translated = vector.dictionary;
    }
    return idsAt(gather(this.#translation.address, 4, vector.ids, scratch), vector.length);
  }

  decode(codes: Ids, scratch: Arena): Vector {
    const decoded = this.#interner.valuesOf(codes, scratch);
    if (!this.#hasNulls) return decoded;
    return flatOf(decoded.type, codes.count, decoded.values, nonZero(codes, scratch), decoded.offsets);
  }

  #intern(vector: Vector, add: boolean, scratch: Arena): number {
    const key = flatKey(vector, scratch);
    const codes = idsAt(this.#interner.intern(key, add, scratch), key.length);
    this.#hasNulls ||= key.valid !== 0;
    return zeroUnless(key.valid || true, codes, scratch).address;
  }
}
