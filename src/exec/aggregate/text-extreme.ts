// MIN and MAX of the types that have no fixed width.
import type { Extreme } from '../../expr/aggregation.ts';
import type { Arena } from '../../kernels/arena.ts';
import { BATCH_ROWS } from '../vectors/batch.ts';
import { PlainBuilder } from '../vectors/builder.ts';
import { writeValues } from '../vectors/columns.ts';
import { nullUnless, toValid, validRows, zeroUnless } from '../vectors/masks.ts';
import { flatten, take, widen } from '../vectors/take.ts';
import { flatOf, idsAt, isShared, type Coded, type Dictionary, type Flat, type Vector } from '../vectors/vector.ts';
import { PerGroup, wideGroups, type Accumulator, type AccumulatorContext } from './accumulator.ts';
import { keepingExtreme, shortlist } from './numeric.ts';

type Wanted = Pick<Extreme, 'kind' | 'type'>;

/** `sample` is any batch of the argument. States may come in any form, so the final phase goes by their bytes. */
export function keepingExtremeText(wanted: Wanted, sample: Vector, context: AccumulatorContext): Accumulator {
  const hasIds = context.phase !== 'final' && isShared(sample) && sample.dictionary.isSorted;
  return hasIds ? keepingExtremeId(wanted, sample.dictionary, context) : keepingExtremeBytes(wanted, context);
}

function keepingExtremeId({ kind }: Wanted, { entries }: Dictionary, context: AccumulatorContext): Accumulator {
  const best = keepingExtreme({ kind, type: 'INT' }, context);
  return {
    add([arg], groups, scratch): void {
      const valid = toValid(validRows(arg, scratch), arg.length, scratch);
      best.add([flatOf('INT', arg.length, widen((arg as Coded).ids, scratch), valid)], groups, scratch);
    },
    read(groups, scratch): Vector {
      const { values, valid } = best.read(groups, scratch) as Flat;
      const ids = zeroUnless(valid || true, idsAt(values, groups.count), scratch);
      return nullUnless(valid || true, take(entries, ids, scratch), scratch);
    },
  };
}

/** Copies only the values that lead their group after a batch, and drops the beaten ones when they are the most. */
export function keepingExtremeBytes({ kind, type }: Wanted, { grouping, arena }: AccumulatorContext): Accumulator {
  const champions = new PerGroup(4, grouping, arena);
  const memory = arena.child();
  const nothing = writeValues(type, [null], arena);
  let kept = startKeeping(arena);

  /** A new group's champion is the null at 0. */
  function startKeeping(scratch: Arena): PlainBuilder {
    const builder = new PlainBuilder(type, memory);
    builder.append(nothing, scratch);
    return builder;
  }

  function dropBeaten(scratch: Arena): void {
    const leading = take(kept.build(), idsAt(champions.address, grouping.size), scratch);
    memory.reset();
    kept = startKeeping(scratch);
    kept.append(leading, scratch);
    scratch.kernels.sequence(1, grouping.size, champions.address);
  }

  return {
    add([arg], groups, scratch): void {
      const rows = groups.address ? (flatten(arg, scratch) as Flat) : shortlist(arg, kind === 'max', scratch);
      const winners = scratch.allocate(rows.length * 4);
      const { offsets, values, valid, length } = kept.build() as Flat;
      const won = scratch.kernels.challenge(
        champions.address,
        wideGroups(groups, scratch),
        kind === 'max',
        type !== 'BYTES',
        offsets,
        values,
        valid,
        length,
        rows.offsets,
        rows.values,
        rows.valid,
        rows.length,
        winners,
      );
      kept.append(take(rows, idsAt(winners, won), scratch), scratch);
      if (kept.length > 2 * grouping.size + BATCH_ROWS) dropBeaten(scratch);
    },
    read: (groups, scratch) => take(kept.build(), idsAt(champions.pick(groups, scratch), groups.count), scratch),
  };
}
