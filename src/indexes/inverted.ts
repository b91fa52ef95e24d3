// Inverted and range indexes share a layout: the distinct values in order, and the rows of each.
import { elementType } from '../base/types.ts';
import type { BuiltColumn, ColumnMeta, IndexSpec } from '../segment/metadata.ts';
import type { Column } from '../vector/column.ts';
import type { BuiltIndex, IndexKind, IndexSource, IndexUse, OpenIndex, PassedOver, Rows } from './kind.ts';
import { postingsOf, rowsOfRuns } from './postings.ts';
import { columnTestOf, ONLY_EQUALITY, passingRuns, type ValueTest } from './value-test.ts';

export const INVERTED_INDEX: IndexKind<unknown, undefined, ValueTest> = {
  title: 'inverted index',
  build,
  plan(predicate, _, column) {
    const test = columnTestOf(predicate);
    return test && 'values' in test ? useOf(test, column) : ONLY_EQUALITY;
  },
  rows: rowsPassing,
};

export const RANGE_INDEX: IndexKind<unknown, undefined, ValueTest> = {
  title: 'range index',
  build,
  plan(predicate, _, column) {
    const test = columnTestOf(predicate);
    if (test && ('bounds' in test || test.values.length === 1)) return useOf(test, column);
    return { passedOver: 'it answers only ranges and =, on the column itself' };
  },
  rows: rowsPassing,
};

async function build({ columns: [name] }: IndexSpec, source: IndexSource): Promise<BuiltIndex<undefined> | PassedOver> {
  const { isSorted, cardinality } = source.meta(name);
  if (isSorted) return { passedOver: 'a sorted column needs none' };
  const column = await source.read(name);
  if (column.ids) return { parts: { postings: postingsOf(column.ids, cardinality!, column.listOffsets) } };
  return { parts: valuesAndPostings(source.encode({ ...column, validity: undefined })) };
}

/** The parts for values that have no dictionary in the segment to share. */
export function valuesAndPostings({ data, cardinality }: BuiltColumn): Record<string, Column> {
  const { type, values, offsets, ids } = data;
  return {
    values: { type: elementType(type), length: cardinality!, values, offsets },
    postings: postingsOf(ids!, cardinality!),
  };
}

function useOf(lookup: ValueTest, { cardinality }: ColumnMeta): IndexUse<ValueTest> {
  return { lookup, reads: cardinality === undefined ? undefined : 'dictionary' };
}

export function rowsPassing(test: ValueTest, { parts }: OpenIndex): Rows {
  return rowsOfRuns(parts.postings, passingRuns(test, parts.values ?? parts.column));
}
