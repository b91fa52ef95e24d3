import type { Value } from '../../base/types.ts';
import type { Measure } from './values.ts';

/** A row's values in the shared columns, converted by their measures. */
export interface Row {
  /** Its place in its own answer. */
  readonly index: number;
  readonly values: readonly Value[];
}

export interface Matching {
  readonly onlyHere: readonly Row[];
  readonly onlyCluster: readonly Row[];
  /** How many values matched only within the tolerance. */
  readonly roundedCount: number;
}

/** How many of the cluster's leftover rows are searched for each row's counterpart. */
const PAIRING_REACH = 2000;

export function compareRows(a: Row, b: Row, measures: readonly Measure[], columns: readonly number[]): number {
  for (const column of columns) {
    const order = measures[column].compare(a.values[column], b.values[column]);
    if (order !== 0) return order;
  }
  return 0;
}

/** Matches rows one to one, whatever their order. */
export function matchRows(here: readonly Row[], cluster: readonly Row[], measures: readonly Measure[]): Matching {
  // Exact columns lead, so that a difference in the last digit cannot reorder rows that they tell apart.
  const columns = [...measures.keys()].sort((a, b) => +measures[a].isApproximate - +measures[b].isApproximate);
  const approximate = columns.filter((column) => measures[column].isApproximate);
  const compare = (a: Row, b: Row): number => compareRows(a, b, measures, columns);
  const [ours, theirs] = [here.toSorted(compare), cluster.toSorted(compare)];
  const onlyHere: Row[] = [];
  const onlyCluster: Row[] = [];
  let roundedCount = 0;
  for (let i = 0, j = 0; i < ours.length || j < theirs.length;) {
    const order = i === ours.length ? 1 : j === theirs.length ? -1 : compare(ours[i], theirs[j]);
    if (order < 0) onlyHere.push(ours[i++]);
    else if (order > 0) onlyCluster.push(theirs[j++]);
    else {
      const [a, b] = [ours[i++].values, theirs[j++].values];
      for (const column of approximate) if (measures[column].compareExactly(a[column], b[column])) roundedCount++;
    }
  }
  const inOrder = (rows: Row[]): Row[] => rows.sort((a, b) => a.index - b.index);
  return { onlyHere: inOrder(onlyHere), onlyCluster: inOrder(onlyCluster), roundedCount };
}

export function unequalColumns(a: Row, b: Row, measures: readonly Measure[]): number[] {
  return [...measures.keys()].filter((column) => measures[column].compare(a.values[column], b.values[column]) !== 0);
}

/**
 * Up to `count` leftover rows, each beside the one on the other side that looks like its counterpart: the same in the
 * first column, where keys usually are, and in the rest either mostly the same or different only in numbers.
 */
export function pairLeftovers(
  { onlyHere, onlyCluster }: Matching,
  measures: readonly Measure[],
  count: number,
): [here: Row | undefined, cluster: Row | undefined][] {
  if (onlyHere.length === 1 && onlyCluster.length === 1) return [[onlyHere[0], onlyCluster[0]]];
  const free = new Set(onlyCluster.slice(0, PAIRING_REACH));
  const pairs = onlyHere.slice(0, count).map((row): [Row, Row | undefined] => {
    let best: Row | undefined;
    let fewest = Infinity;
    for (const other of free) {
      if (compareRows(row, other, measures, [0]) !== 0) continue;
      const unequal = unequalColumns(row, other, measures);
      const isAlike = unequal.length <= measures.length / 2 || unequal.every((column) => measures[column].isNumeric);
      if (isAlike && unequal.length < fewest) [best, fewest] = [other, unequal.length];
    }
    if (best) free.delete(best);
    return [row, best];
  });
  return [...pairs, ...[...free].slice(0, count).map((row): [undefined, Row] => [undefined, row])];
}
