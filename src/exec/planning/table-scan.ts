import { isArrayType } from '../../base/types.ts';
import { columnsIn, type Expr } from '../../expr/expression.ts';
import type { Scan } from '../../plan/plan.ts';
import type { ColumnMeta, SegmentMeta } from '../../segment/metadata.ts';
import { boundsOf, outcomesOf } from './bounds.ts';
import type { SegmentScan, SharedColumn } from './steps.ts';

/** What the nodes above a scan want of it. */
export interface Demand {
  /** The columns that they read. */
  readonly columns: ReadonlySet<number>;
  /** The columns that would gain from a table-wide dictionary. */
  readonly keyed: ReadonlySet<number>;
  /** How many rows will do. */
  readonly rows: number;
}

/** A segment, or the columns that an index has in its place. */
export interface ScanSource extends SegmentMeta {
  /** How many of the table's rows it stands for, if not its own. */
  readonly totalDocs?: number;
}

/** A scan with its filter, laid against the table's segments. */
export interface TableScan {
  readonly conditions: readonly Expr[];
  /** For each worker, the segments that it must scan. */
  readonly segmentsByWorker: readonly (readonly SegmentScan[])[];
  readonly shared: readonly { readonly index: number; readonly sources: SharedColumn['sources'] }[];
  /** For each column, its metadata in each segment to scan. */
  readonly stored: readonly (readonly (ColumnMeta | undefined)[])[];
  readonly rowsToScan: number;
  readonly totalRows: number;
  readonly totalSegments: number;
  readonly prunedByValue: number;
  readonly prunedByLimit: number;
}

/** Past this, building a table-wide dictionary would cost each worker too much time and memory. */
const MOST_SHARED_SOURCE_BYTES = 512 * 2 ** 20;

export function planTableScan(
  scan: Scan,
  predicate: Expr | undefined,
  demand: Demand,
  segments: readonly ScanSource[],
  workerCount: number,
): TableScan {
  const conditions = !predicate ? [] : predicate.kind === 'and' ? predicate.args : [predicate];
  const stored = segments.map((segment) => scan.columns.map(({ name }) => columnsByName(segment).get(name)));
  const owners = assignOwners(segments, workerCount);
  const segmentsByWorker = Array.from({ length: workerCount }, (): SegmentScan[] => []);
  const kept: number[] = [];
  let [rowsToScan, rowsAssured, prunedByLimit] = [0, 0, 0];

  segments.forEach(({ id, name, rowCount }, position) => {
    const outcomes = conditions.map((condition) =>
      outcomesOf(condition, (index) => {
        const { type, seesNulls } = scan.columns[index];
        const column = stored[position][index];
        return column?.type === type ? boundsOf(column, rowCount, seesNulls) : undefined;
      }),
    );
    if (outcomes.some(({ canHold }) => !canHold)) return;
    if (rowsAssured >= demand.rows) {
      prunedByLimit++;
      return;
    }
    const undecided = outcomes.flatMap(({ canFail }, index) => (canFail ? [index] : []));
    const tested = undecided.map((index) => conditions[index]);
    const reads = [...columnsIn(tested, new Set(demand.columns))].map((index) => ({
      index,
      stored: stored[position][index],
    }));
    segmentsByWorker[owners[position]].push({ id, name, rowCount, position, reads, conditions: undecided });
    kept.push(position);
    rowsToScan += rowCount;
    if (undecided.length === 0) rowsAssured += rowCount;
  });

  const shared = [...demand.keyed].flatMap((index) => {
    const columns = stored.map((row) => row[index]);
    if (!isWorthSharing(scan.columns[index].type, columns, rowsToScan)) return [];
    const sources = segments.map(({ id, name, rowCount }, at) => ({
      segment: { id, name, rowCount },
      stored: columns[at]!,
    }));
    return [{ index, sources }];
  });

  return {
    conditions,
    segmentsByWorker,
    shared,
    stored: scan.columns.map((_, index) => kept.map((position) => stored[position][index])),
    rowsToScan,
    totalRows: segments.reduce((sum, { rowCount, totalDocs = rowCount }) => sum + totalDocs, 0),
    totalSegments: segments.length,
    prunedByValue: segments.length - kept.length - prunedByLimit,
    prunedByLimit,
  };
}

const COLUMNS_BY_NAME = new WeakMap<SegmentMeta, Map<string, ColumnMeta>>();

function columnsByName(segment: SegmentMeta): Map<string, ColumnMeta> {
  let columns = COLUMNS_BY_NAME.get(segment);
  if (!columns)
    COLUMNS_BY_NAME.set(segment, (columns = new Map(segment.columns.map((column) => [column.name, column]))));
  return columns;
}

/** Each segment goes to the worker with the fewest rows so far, so an append leaves the others where they are cached. */
function assignOwners(segments: readonly SegmentMeta[], workerCount: number): number[] {
  const loads = new Array<number>(workerCount).fill(0);
  return segments.map(({ rowCount }) => {
    const owner = loads.indexOf(Math.min(...loads));
    loads[owner] += rowCount;
    return owner;
  });
}

function isWorthSharing(type: ColumnMeta['type'], columns: readonly (ColumnMeta | undefined)[], rows: number): boolean {
  if (isArrayType(type) || type === 'BIG_DECIMAL' || rows === 0) return false;
  let [entries, bytes] = [0, 0];
  for (const column of columns) {
    if (column?.type !== type || column.cardinality === undefined) return false;
    entries += column.cardinality;
    bytes += column.buffers.values?.byteLength ?? 0;
  }
  return entries <= rows && bytes <= MOST_SHARED_SOURCE_BYTES;
}
