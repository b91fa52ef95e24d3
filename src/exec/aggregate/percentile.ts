import type { Percentile } from '../../expr/aggregation.ts';
import { Growable, type Arena } from '../../kernels/arena.ts';
import { constantOf } from '../vectors/columns.ts';
import { flatten, slice, spanOf, take } from '../vectors/take.ts';
import { flatOf, listOf, type Flat, type Ids, type List, type Vector } from '../vectors/vector.ts';
import { valuesOfWords, wordsOf } from '../vectors/words.ts';
import { valuesAmong, wholeRows, wideGroups, type Accumulator, type AccumulatorContext } from './accumulator.ts';

/** As the kernels number them. */
export const RULES: Readonly<Record<Percentile['rule'], number>> = { past: 0, reaching: 1, interpolated: 2 };

export interface PercentileAccumulator extends Accumulator {
  /** Another percentile of the same values. It gathers none, and its partial state is null. */
  sharedWith(other: Percentile): Accumulator;
}

/** Keeps every value as a word beside its group, then brings each group's together. Those are its partial state. */
export function gatheringPercentile(
  percentile: Percentile,
  { grouping, arena, phase }: AccumulatorContext,
): PercentileAccumulator {
  const gathered = arena.child();
  const [words, owners] = [new Growable(gathered), new Growable(gathered)];
  let count = 0;
  let byGroup: List | undefined;

  function addLists(lists: List, groups: number, scratch: Arena): void {
    const [start, end] = spanOf(lists, scratch);
    const added = flatten(slice(lists.elements, start, end - start), scratch) as Flat;
    words.write(count * 8, added.values, added.length * 8);
    if (groups) {
      const next = owners.reserve((count + added.length) * 4) + count * 4;
      scratch.kernels.repeatIds(groups, lists.offsets, lists.length, next);
    }
    count += added.length;
  }

  function bringTogether(): List {
    const { size } = grouping;
    const offsets = arena.filled((size + 2) * 4, 0);
    let together = words.reserve(0);
    if (owners.address) {
      together = arena.allocate(count * 8);
      arena.kernels.groupWords(owners.address, words.address, count, size, offsets, together);
      gathered.reset();
    } else arena.heap.i32[(offsets >> 2) + 1] = count;
    return listOf('LONG_ARRAY', size, offsets, 0, flatOf('LONG', count, together));
  }

  function select({ type, percent, rule }: Percentile, groups: Ids, scratch: Arena): Vector {
    byGroup ??= bringTogether();
    const [out, valid] = [scratch.allocate(groups.count * 8), scratch.allocate(groups.count)];
    const lists = [byGroup.offsets, (byGroup.elements as Flat).values] as const;
    scratch.kernels.percentilesOfGroups(RULES[rule], percent, ...lists, groups.address, groups.count, out, valid);
    return flatOf(type, groups.count, valuesOfWords(type, out, groups.count, scratch), valid);
  }

  return {
    add(args, groups, scratch): void {
      if (phase === 'final') {
        addLists(flatten(args[0], scratch) as List, wideGroups(groups, scratch), scratch);
        return;
      }
      const { values, rows } = valuesAmong(wholeRows(args, scratch), args, scratch);
      const { length } = values[0];
      words.write(count * 8, wordsOf(values[0], scratch), length * 8);
      if (groups.address) owners.write(count * 4, wideGroups(groups, scratch, rows), length * 4);
      count += length;
    },
    read(groups, scratch): Vector {
      if (phase !== 'partial') return select(percentile, groups, scratch);
      byGroup ??= bringTogether();
      return grouping.size === 1 && groups.count === 1 ? byGroup : take(byGroup, groups, scratch);
    },
    sharedWith: (other) => ({
      add: () => undefined,
      read: (groups, scratch) =>
        phase === 'partial' ? constantOf(other.type, null, groups.count, scratch) : select(other, groups, scratch),
    }),
  };
}
