import type { Value } from '../../base/types.ts';
import type { QueryResult } from '../../client/database.ts';
import type { ResultColumn } from '../../protocol/api.ts';
import { counted, formatCount } from '../text/quantities.ts';
import { rowWindow, SINGLE_STAGE_LIMIT, sortColumns } from '../text/statement.ts';
import { compareRows, matchRows, pairLeftovers, unequalColumns, type Matching, type Row } from './rows.ts';
import { measureFor, type Measure } from './values.ts';

/** The comparison runs on the page's thread. */
const MAX_VALUES = 5_000_000;
const SHOWN_ROWS = 50;

export type Answer = Pick<QueryResult, 'columns' | 'rowCount' | 'rows'>;

export interface SharedColumn {
  readonly here: ResultColumn;
  readonly cluster: ResultColumn;
}

export interface ShownRow {
  /** From 1, in its own answer. */
  readonly number: number;
  readonly values: readonly Value[];
}

/** A row that one side lacks, or that the two have with other values in the `unequal` columns. */
export interface Difference {
  readonly here?: ShownRow;
  readonly cluster?: ShownRow;
  readonly unequal: readonly number[];
}

interface Finding {
  /** `unsure`: they are not the same, yet SQL allows both. */
  readonly verdict: 'same' | 'different' | 'unsure';
  readonly summary: string;
}

export interface Comparison extends Finding {
  readonly notes: readonly string[];
  readonly columns: readonly SharedColumn[];
  /** The first few. */
  readonly differences: readonly Difference[];
  readonly hasMoreDifferences: boolean;
}

interface Sides {
  readonly here: readonly Row[];
  readonly cluster: readonly Row[];
  readonly measures: readonly Measure[];
  /** The ORDER BY keys among the shared columns, or -1 for one that is not. */
  readonly keys: readonly number[];
}

/** A push renames a column that Pinot would refuse after the words in its name. */
const NAME_FORMS = [
  (name: string): string => name,
  (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, ''),
];

/** By name where names can tell, as Pinot sorts those of `SELECT *`. It also names expressions in its own way. */
function alignColumns({ columns: ours }: Answer, { columns: theirs }: Answer): [here: number, cluster: number][] {
  const partners = new Map<number, number>();
  const taken = new Set<number>();
  for (const formOf of NAME_FORMS) {
    const forms = theirs.map(({ name }) => formOf(name));
    for (const [index, { name }] of ours.entries()) {
      const form = formOf(name);
      const partner = partners.get(index) ?? forms.findIndex((other, place) => other === form && !taken.has(place));
      if (partner < 0) continue;
      partners.set(index, partner);
      taken.add(partner);
    }
  }
  const byName = [...partners].sort(([a], [b]) => a - b);
  const isByPlace = ours.length === theirs.length && byName.every(([a, b]) => a === b);
  return isByPlace ? ours.map((_, index) => [index, index]) : byName;
}

function columnsLeft(answer: Answer, shared: readonly number[], where: string): string[] {
  const names = answer.columns.filter((_, index) => !shared.includes(index)).map(({ name }) => name);
  return names.length === 0 ? [] : [`Only ${where}: ${names.length === 1 ? 'column' : 'columns'} ${names.join(', ')}.`];
}

/** The first place at which the two answers part in `columns`, or -1. */
function firstParting({ here, cluster, measures }: Sides, columns: readonly number[]): number {
  return here.findIndex((row, index) => compareRows(row, cluster[index], measures, columns) !== 0);
}

/** The keys up to the first that the result does not show. Both answers must agree in those, row by row. */
function knownKeys({ keys }: Sides): readonly number[] {
  return keys.includes(-1) ? keys.slice(0, keys.indexOf(-1)) : keys;
}

function judgeOrder(sides: Sides): Finding {
  const rows = counted(sides.here.length, 'row');
  if (firstParting(sides, [...sides.measures.keys()]) < 0) return { verdict: 'same', summary: `${rows} on each side.` };
  const parting = firstParting(sides, knownKeys(sides));
  if (parting >= 0)
    return { verdict: 'different', summary: `The same ${rows}, but sorted otherwise from row ${parting + 1} on.` };
  if (sides.keys.includes(-1)) {
    const summary = `The same ${rows} in another order, perhaps because of ties. Select the ORDER BY keys to be sure.`;
    return { verdict: 'unsure', summary };
  }
  const reason = sides.keys.length === 0 ? 'the query has no ORDER BY' : 'they tie in the ORDER BY';
  return { verdict: 'same', summary: `${rows} on each side. Some come in another order, as ${reason}.` };
}

/** Whether every unmatched row ties with a row at an end where the answer was cut, so either side could choose it. */
function isFreeChoice(sides: Sides, { onlyHere, onlyCluster }: Matching, ends: readonly Row[]): boolean {
  const keys = knownKeys(sides);
  const isAtCut = (row: Row): boolean => ends.some((end) => compareRows(row, end, sides.measures, keys) === 0);
  return firstParting(sides, keys) < 0 && onlyHere.every(isAtCut) && onlyCluster.every(isAtCut);
}

function judgeRows(sql: string, sides: Sides, matching: Matching, isLimited: boolean): Finding {
  const { here, cluster } = sides;
  const { onlyHere, onlyCluster } = matching;
  if (onlyHere.length + onlyCluster.length === 0) return judgeOrder(sides);
  const { limit, offset } = rowWindow(sql);
  const isClusterCut = limit === undefined && cluster.length === SINGLE_STAGE_LIMIT && here.length > cluster.length;
  if (isClusterCut && onlyCluster.length === 0) {
    const summary =
      `The cluster’s 10 rows are among the ${formatCount(here.length)} here. It may have used single-stage, which ` +
      'adds LIMIT 10. Write your own LIMIT.';
    return { verdict: 'unsure', summary };
  }
  const ends = [...(offset > 0 ? here.slice(0, 1) : []), ...(isLimited || here.length === limit ? here.slice(-1) : [])];
  if (here.length === cluster.length && isFreeChoice(sides, matching, ends)) {
    const cut = isLimited ? 'Single-stage’s hidden LIMIT 10' : 'The LIMIT';
    const summary =
      sides.keys.length === 0
        ? `${cut} lets each side pick any rows, as there is no ORDER BY. Add one, or a LIMIT that holds every row.`
        : `${cut} may fall among rows that tie, and each side picks its own. Select and order by a unique column too.`;
    return { verdict: 'unsure', summary };
  }
  const share = (left: readonly Row[], all: readonly Row[], where: string): string[] =>
    left.length === 0 ? [] : [`${formatCount(left.length)} of ${counted(all.length, 'row')} ${where}`];
  const shares = [...share(onlyHere, here, 'here'), ...share(onlyCluster, cluster, 'on the cluster')];
  const summary = `No match for ${shares.join(', and ')}.`;
  return { verdict: 'different', summary };
}

/** `isLimited` says that single-stage's unwritten LIMIT may have cut the answer here. */
export function compareAnswers(sql: string, here: Answer, cluster: Answer, isLimited: boolean): Comparison {
  const aligned = alignColumns(here, cluster);
  const places = { here: aligned.map(([index]) => index), cluster: aligned.map(([, index]) => index) };
  const columns = aligned.map(([a, b]) => ({ here: here.columns[a], cluster: cluster.columns[b] }));
  const unshared = [
    ...columnsLeft(here, places.here, 'here'),
    ...columnsLeft(cluster, places.cluster, 'on the cluster'),
  ];
  const notes = columns
    .filter((column) => column.here.type !== column.cluster.type)
    .map((column) => `${column.here.name} is ${column.here.type} here and ${column.cluster.type} on the cluster.`);
  const rowless = { notes, columns, differences: [], hasMoreDifferences: false };
  // Pinot may leave out the columns of an answer with no rows.
  if (here.rowCount + cluster.rowCount === 0) return { ...rowless, verdict: 'same', summary: 'Neither has any rows.' };
  if (columns.length === 0) {
    const summary = cluster.rowCount === 0 ? 'The cluster gave no rows.' : unshared.join(' ');
    return { ...rowless, verdict: 'different', summary };
  }
  if (Math.max(here.rowCount, cluster.rowCount) * columns.length > MAX_VALUES) {
    const summary =
      `${counted(here.rowCount, 'row')} here and ${formatCount(cluster.rowCount)} on the cluster. Answers of over ` +
      `${formatCount(MAX_VALUES)} values are not compared: aggregate, or add a LIMIT.`;
    return { ...rowless, verdict: 'unsure', summary };
  }

  const answers = { here, cluster };
  const measures = columns.map((column) => measureFor(column.here.type, column.cluster.type));
  const rowsOf = (side: keyof SharedColumn): Row[] =>
    answers[side].rows().map((row, index) => ({
      index,
      values: places[side].map((place, column) => measures[column].convert(row[place], columns[column][side].type)),
    }));
  const shown = (side: keyof SharedColumn, { index }: Row): ShownRow => {
    const [row] = answers[side].rows(index, index + 1);
    return { number: index + 1, values: places[side].map((place) => row[place]) };
  };
  const names = here.columns.map(({ name }) => name);
  const keys = sortColumns(sql, names).map((place) => places.here.indexOf(place));
  const sides = { here: rowsOf('here'), cluster: rowsOf('cluster'), measures, keys };
  const matching = matchRows(sides.here, sides.cluster, measures);
  const finding = judgeRows(sql, sides, matching, isLimited);
  if (matching.roundedCount > 0)
    notes.push(`Taken as equal: ${counted(matching.roundedCount, 'number')} with other last digits.`);
  if (isLimited && finding.verdict === 'same')
    notes.push('There may be more rows: single-stage adds LIMIT 10 to a query that has none.');
  return {
    ...(unshared.length > 0 ? { verdict: 'different', summary: unshared.join(' ') } : finding),
    notes: unshared.length > 0 ? [`In the other columns: ${finding.summary}`, ...notes] : notes,
    columns,
    differences: pairLeftovers(matching, measures, SHOWN_ROWS).map(([a, b]) => ({
      here: a && shown('here', a),
      cluster: b && shown('cluster', b),
      unequal: a && b ? unequalColumns(a, b, measures) : [],
    })),
    hasMoreDifferences: Math.max(matching.onlyHere.length, matching.onlyCluster.length) > SHOWN_ROWS,
  };
}
