import { firstWhere } from './entries.ts';
import type { IndexKind } from './kind.ts';
import { columnTestOf, passingRuns, type ValueTest } from './value-test.ts';

/** Stores nothing: as in Pinot, every column whose values never decrease has it, whatever the config says. */
export const SORTED_INDEX: IndexKind<unknown, undefined, ValueTest> = {
  title: 'sorted index',
  build: () => Promise.resolve({ parts: {} }),
  plan(predicate) {
    const lookup = columnTestOf(predicate);
    return lookup ? { lookup, reads: 'column' } : { passedOver: 'it answers only comparisons of the column itself' };
  },
  rows(test, { parts: { column } }) {
    const runs = passingRuns(test, column);
    const { ids } = column;
    return { runs: ids ? runs.map((id) => firstWhere(ids.length, (row) => ids[row] >= id)) : runs };
  },
};
