import type { Arena } from '../../kernels/arena.ts';
import { lastResult, type ColumnSource } from '../vectors/batch.ts';
import { nonZero, trueRows, type Mask } from '../vectors/masks.ts';
import { take, takeIds } from '../vectors/take.ts';
import { codedOf, flatOf, type Coded, type Dictionary, type Ids, type Vector } from '../vectors/vector.ts';
import type { BuildSide } from './build-side.ts';

/** What some left rows found, where each has at most one match or its matches are not output. */
export interface Found {
  readonly hasMatch: () => Mask;
  readonly columns: ColumnSource;
}

/**
 * Joins the dictionary of the one left key in place of its rows. Whether a row has a match is then a test of its id,
 * and each right column is one lookup by that id, made only for the rows that survive.
 */
export function joiningByEntry(build: BuildSide): (key: Coded, scratch: Arena) => Found {
  const arena = build.rows.arena.child();
  const joined = lastResult(({ entries, batches }: Dictionary) => {
    arena.reset();
    const matches = build.find([entries], entries.length, arena);
    const presence = { entries: flatOf('BOOLEAN', entries.length, nonZero(matches, arena)), isSorted: false, batches };
    return { presence, source: build.columnsFor(matches, arena), columns: [] as Vector[] };
  });
  return ({ ids, dictionary }, scratch) => {
    const { presence, source, columns } = joined(dictionary);
    const pick = lastResult((rows: Ids) => takeIds(ids, rows, scratch));
    return {
      hasMatch: () => trueRows(codedOf(ids, presence), scratch),
      columns: (index, rows) => take((columns[index] ??= source(index)), rows ? pick(rows) : ids, scratch),
    };
  };
}
