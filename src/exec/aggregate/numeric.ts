import { TastevinError } from '../../base/errors.ts';
import type { Count, Extreme, Sum } from '../../expr/aggregation.ts';
import type { Arena } from '../../kernels/arena.ts';
import { constantOf } from '../vectors/columns.ts';
import { validRows, type Mask } from '../vectors/masks.ts';
import { flatten } from '../vectors/take.ts';
import { flatOf, idsAt, type Flat, type Vector } from '../vectors/vector.ts';
import { idsToWords, valuesOfWords, wordsOf } from '../vectors/words.ts';
import { PerGroup, ValueCounts, type Accumulator, type AccumulatorContext } from './accumulator.ts';

export function counting(context: AccumulatorContext): Accumulator {
  const counts = new ValueCounts(context);
  return {
    add: ([arg], groups, scratch) => counts.add(arg ? validRows(arg, scratch) : true, groups, scratch),
    read: (groups, scratch) =>
      flatOf('LONG', groups.count, idsToWords(idsAt(counts.read(groups, scratch), groups.count), scratch)),
  };
}

export function summing({ type }: Sum | Count, context: AccumulatorContext): Accumulator {
  const counts = new ValueCounts(context);
  const sums = new PerGroup(8, context.grouping, context.arena);
  const zero = context.arena.filled(16, 0);
  return {
    add([arg], groups, scratch): void {
      const { values, valid } = flatten(arg, scratch) as Flat;
      const { address, bytes, count } = groups;
      counts.add(valid || true, groups, scratch);
      const terms = replaceNulls(values, valid || true, zero, count, scratch);
      if (type === 'DOUBLE') scratch.kernels.sumDoubles(sums.address, address, bytes, terms, count);
      else if (!scratch.kernels.sumLongs(sums.address, address, bytes, terms, count)) throw sumOverflow();
    },
    read: (groups, scratch) => flatOf(type, groups.count, sums.pick(groups, scratch), counts.validOf(groups, scratch)),
  };
}

export function sumOverflow(): TastevinError {
  return new TastevinError(
    'QUERY_EXECUTION',
    'A sum overflows LONG. Cast its argument to DOUBLE, or to BIG_DECIMAL to keep every digit.',
  );
}

/** The word that every other beats. */
export function worstWord(kind: Extreme['kind']): bigint {
  return kind === 'max' ? -(2n ** 63n) : 2n ** 63n - 1n;
}

export function keepingExtreme({ kind, type }: Extreme, context: AccumulatorContext): Accumulator {
  const isMax = kind === 'max';
  const counts = new ValueCounts(context);
  const worst = constantOf('LONG', worstWord(kind), 1, context.arena).entry as Flat;
  const best = new PerGroup(8, context.grouping, context.arena, worst.values);
  return {
    add([arg], groups, scratch): void {
      let values = flatten(arg, scratch) as Flat;
      counts.add(values.valid || true, groups, scratch);
      if (!groups.address) values = shortlist(values, isMax, scratch);
      const words = replaceNulls(wordsOf(values, scratch), values.valid || true, worst.values, values.length, scratch);
      scratch.kernels.extremeWords(best.address, isMax, groups.address, groups.bytes, words, values.length);
    },
    read(groups, scratch): Vector {
      const values = valuesOfWords(type, best.pick(groups, scratch), groups.count, scratch);
      return flatOf(type, groups.count, values, counts.validOf(groups, scratch));
    },
  };
}

/** The one double of a batch that can win, if SIMD can tell which; else the whole batch. */
function shortlist(values: Flat, isMax: boolean, scratch: Arena): Flat {
  if (values.type !== 'DOUBLE' || values.valid) return values;
  const extreme = scratch.kernels.extremeDouble(isMax, values.values, values.length);
  return Number.isNaN(extreme) ? values : flatOf('DOUBLE', 1, scratch.copyOf(Float64Array.of(extreme)));
}

export function replaceNulls(words: number, valid: Mask, replacement: number, count: number, scratch: Arena): number {
  if (typeof valid === 'boolean') return words;
  const out = scratch.allocate(count * 8);
  scratch.kernels.blend(8, valid, words, 1, replacement, 0, count, out);
  return out;
}
