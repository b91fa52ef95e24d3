import type { SqlType } from '../../base/types.ts';
import { Growable, type Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { gather, spanOf, take } from './take.ts';
import { flatOf, type Flat, type Ids } from './vector.ts';
import { valuesOfWords, wordsOf } from './words.ts';

/** A hash table that numbers values from 1 in the order it meets them. It takes no notice of nulls. */
export abstract class Interner {
  /** One more than the greatest number given out. */
  size: number = 1;
  protected slots: number = 0;
  protected slotCount: number = 0;

  constructor(
    protected readonly type: SqlType,
    protected readonly arena: Arena,
    protected readonly expected: number,
  ) {}

  /** With room for the `expected` number of values from the start. */
  static create(type: SqlType, arena: Arena, expected: number = 0): Interner {
    return new (widthOf(type) > 0 ? WordInterner : BytesInterner)(type, arena, expected);
  }

  /** The address of each row's 32-bit number. When not adding, that of an unknown value is 0. */
  abstract intern(vector: Flat, add: boolean, scratch: Arena): number;
  abstract valuesOf(numbers: Ids, scratch: Arena): Flat;

  /** Keeps the table at most half full, even if all of `count` more values are new. */
  protected makeRoom(count: number, keys: number, areHashes: boolean): void {
    if ((this.size + count) * 2 <= this.slotCount) return;
    if (this.slots) this.arena.release(this.slots);
    this.slotCount = 2 ** Math.ceil(Math.log2(Math.max(this.size + count, this.expected) * 3));
    this.slots = this.arena.filled(this.slotCount * 4, 0);
    this.arena.kernels.rehash(this.slots, this.slotCount, keys, this.size, areHashes);
  }
}

class WordInterner extends Interner {
  readonly #keys: Growable = new Growable(this.arena);

  override intern(vector: Flat, add: boolean, scratch: Arena): number {
    const { length } = vector;
    const room = add ? length : 0;
    const isNew = !this.#keys.address;
    const keys = this.#keys.reserve(Math.max(this.size + room, this.expected) * 8);
    if (isNew) scratch.heap.u8.fill(0, keys, keys + 8);
    this.makeRoom(room, keys, false);
    const words = wordsOf(vector, scratch);
    const out = scratch.allocate(length * 4);
    this.size = scratch.kernels.internWords(this.slots, this.slotCount, keys, this.size, add, words, length, out);
    return out;
  }

  override valuesOf(numbers: Ids, scratch: Arena): Flat {
    const words = gather(this.#keys.address, 8, numbers, scratch);
    return flatOf(this.type, numbers.count, valuesOfWords(this.type, words, numbers.count, scratch));
  }
}

class BytesInterner extends Interner {
  readonly #hashes: Growable = new Growable(this.arena);
  readonly #offsets: Growable = new Growable(this.arena);
  readonly #bytes: Growable = new Growable(this.arena);

  override intern(vector: Flat, add: boolean, scratch: Arena): number {
    const { length } = vector;
    const room = add ? length : 0;
    const [start, end] = add ? spanOf(vector, scratch) : [0, 0];
    const hashes = this.#hashes.reserve((this.size + room) * 4);
    const offsets = this.#offsets.reserve((this.size + room + 1) * 4);
    if (this.size === 1) scratch.heap.u8.fill(0, offsets, offsets + 8);
    const bytes = this.#bytes.reserve(scratch.heap.i32[(offsets >> 2) + this.size] + end - start);
    this.makeRoom(room, hashes, true);
    const out = scratch.allocate(length * 4);
    const table = [this.slots, this.slotCount, hashes, offsets, bytes, this.size] as const;
    this.size = scratch.kernels.internBytes(...table, add, vector.offsets, vector.values, length, out);
    return out;
  }

  override valuesOf(numbers: Ids, scratch: Arena): Flat {
    return take(flatOf(this.type, this.size, this.#bytes.address, 0, this.#offsets.address), numbers, scratch) as Flat;
  }
}
