import type { Arena } from '../../kernels/arena.ts';
import { idBytesFor } from '../../vector/column.ts';
import type { AggregateStep } from '../planning/steps.ts';
import { Interner } from '../vectors/interner.ts';
import { flatOf, idsAt, type Ids, type Vector } from '../vectors/vector.ts';
import { coderFor, type KeyCoder } from './key-coder.ts';

/** Numbers the combinations of keys. Some numbers below `size` may stand for no row. */
export interface Grouping {
  readonly size: number;
  /** Whether `size` is known from the start. If not, each row costs a hash table lookup. */
  readonly isDense: boolean;
  /** The address is 0 when there are no keys, and so one group. */
  assign(keys: readonly Vector[], length: number, scratch: Arena): Ids;
  keyOf(index: number, groups: Ids, scratch: Arena): Vector;
}

/** The most groups that are laid out densely, however many rows there are. */
export const MOST_DENSE_GROUPS = 2 ** 24;
const ALWAYS_DENSE_GROUPS = 2 ** 16;

/** `samples` are any batch of the keys. A dense table is used unless most of it would stay empty. */
export function groupingFor(
  samples: readonly Vector[],
  { expectedRows, phase }: Pick<AggregateStep, 'expectedRows' | 'phase'>,
  arena: Arena,
): Grouping {
  // Only the final phase has a fair guess at its groups.
  const expected = phase === 'final' ? Math.min(Math.ceil(expectedRows), ALWAYS_DENSE_GROUPS * 2) : 0;
  const coders = samples.map((sample) => coderFor(sample, arena, samples.length === 1 ? expected : 0));
  if (coders.length === 0) return ONE_GROUP;
  if (coders.length === 1 && !coders[0].isFixed) return byCode(coders[0]);

  const fields = layOut(coders);
  const last = fields.at(-1)!;
  const size = 2 ** last.shift * coders.at(-1)!.size;
  const limit = Math.min(MOST_DENSE_GROUPS, Math.max(ALWAYS_DENSE_GROUPS, expectedRows * 4));
  if (last.word > 0 || size > limit || coders.some((coder) => !coder.isFixed))
    return hashed(coders, fields, expected, arena);
  return coders.length === 1 ? byCode(coders[0]) : dense(coders, fields, size);
}

const ONE_GROUP: Grouping = {
  size: 1,
  isDense: true,
  assign: (_, length) => idsAt(0, length),
  keyOf: (index) => {
    throw new RangeError(`There is no key ${index}.`);
  },
};

function byCode(coder: KeyCoder): Grouping {
  return {
    get size(): number {
      return coder.size;
    },
    isDense: coder.isFixed,
    assign: ([key], _, scratch) => coder.encode(key, scratch),
    keyOf: (_, groups, scratch) => coder.decode(groups, scratch),
  };
}

/** Where a key's code lies among the packed words. Each later word starts with the number of the one before. */
interface Field {
  readonly word: number;
  readonly shift: number;
  readonly bits: number;
}

/** No interner in a 2 GiB heap gives out a wider number. */
const NUMBER_BITS = 28;

function layOut(coders: readonly KeyCoder[]): Field[] {
  let [word, shift] = [0, 0];
  return coders.map((coder) => {
    const bits = coder.isFixed ? Math.max(1, Math.ceil(Math.log2(coder.size))) : NUMBER_BITS;
    if (shift + bits > 64) [word, shift] = [word + 1, NUMBER_BITS];
    shift += bits;
    return { word, shift: shift - bits, bits };
  });
}

function unpack(
  packed: number,
  width: number,
  { shift, bits }: Omit<Field, 'word'>,
  count: number,
  scratch: Arena,
): Ids {
  const bytes = idBytesFor(2 ** bits);
  const codes = scratch.allocate(count * bytes);
  scratch.kernels.unpackCodes(packed, width, shift, bits, count, codes);
  return idsAt(codes, count, bytes);
}

function dense(coders: readonly KeyCoder[], fields: readonly Field[], size: number): Grouping {
  return {
    size,
    isDense: true,
    assign(keys, length, scratch): Ids {
      const width = size <= 2 ** 16 ? 2 : 4;
      const groups = scratch.allocate(length * width);
      coders.forEach((coder, index) => {
        const { address, bytes } = coder.encode(keys[index], scratch);
        scratch.kernels.packCodes(groups, width, address, bytes, fields[index].shift, length);
      });
      return idsAt(groups, length, width);
    },
    keyOf: (index, { address, count }, scratch) =>
      coders[index].decode(unpack(address, 4, fields[index], count, scratch), scratch),
  };
}

function hashed(coders: readonly KeyCoder[], fields: readonly Field[], expected: number, arena: Arena): Grouping {
  const tables = Array.from({ length: fields.at(-1)!.word + 1 }, () => Interner.create('LONG', arena, expected));
  return {
    get size(): number {
      return tables.at(-1)!.size;
    },
    isDense: false,
    assign(keys, length, scratch): Ids {
      const words = flatOf('LONG', length, scratch.allocate(length * 8));
      let numbers = 0;
      fields.forEach(({ word, shift }, index) => {
        if (word > 0 && shift === NUMBER_BITS) scratch.kernels.packCodes(words.values, 8, numbers, 4, 0, length);
        const { address, bytes } = coders[index].encode(keys[index], scratch);
        scratch.kernels.packCodes(words.values, 8, address, bytes, shift, length);
        if (fields[index + 1]?.word !== word) numbers = tables[word].intern(words, true, scratch);
      });
      return idsAt(numbers, length);
    },
    keyOf(index, groups, scratch): Vector {
      let words = tables.at(-1)!.valuesOf(groups, scratch).values;
      for (let word = tables.length - 2; word >= fields[index].word; word--) {
        const numbers = unpack(words, 8, { shift: 0, bits: NUMBER_BITS }, groups.count, scratch);
        words = tables[word].valuesOf(numbers, scratch).values;
      }
      return coders[index].decode(unpack(words, 8, fields[index], groups.count, scratch), scratch);
    },
  };
}
