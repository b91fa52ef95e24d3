import { isArrayType } from '../../base/types.ts';
import { columnsIn, operandsOf, type Expr } from '../../expr/expression.ts';
import type { ColumnMeta } from '../../segment/metadata.ts';

/** How many different values a column or some keys take, null among them. */
export interface Variety {
  /** A guess, which steers only how work is spread. */
  readonly likely: number;
  /** A bound, if the expressions are deterministic. */
  readonly most: number;
  /** The distance from the least integer to the greatest. */
  readonly span?: number;
  /** Whether it is likely to come as table-wide ids. */
  readonly isShared?: boolean;
  /** Whether later rows tend to have greater values, as times do. */
  readonly ascends?: boolean;
}

export const UNKNOWN_VARIETY: Variety = { likely: Infinity, most: Infinity };

/** `stored` is the column in each segment that is scanned. */
export function varietyOfColumn(stored: readonly (ColumnMeta | undefined)[], rows: number): Variety {
  let [sum, largest, low, high] = [1, 1, Infinity, -Infinity];
  for (const column of stored) {
    if (!column || isArrayType(column.type)) return UNKNOWN_VARIETY;
    sum += column.cardinality ?? rows;
    largest = Math.max(largest, column.cardinality ?? rows);
    const isInteger = column.type === 'INT' || column.type === 'LONG' || column.type === 'TIMESTAMP';
    low = Math.min(low, isInteger && column.min !== undefined ? Number(column.min) : -Infinity);
    high = Math.max(high, isInteger && column.max !== undefined ? Number(column.max) : Infinity);
  }
  // Values that repeat a lot within each segment are likely the same ones in all of them.
  const repeats = rows / sum;
  const likely = repeats > 8 ? largest : largest + (sum - largest) / Math.max(1, repeats);
  return { likely, most: sum, span: Math.max(0, high - low), ascends: ascends(stored as readonly ColumnMeta[]) };
}

function ascends(stored: readonly ColumnMeta[]): boolean {
  if (stored.length === 1) return stored[0].isSorted;
  return stored.every(({ min }, at) => at === 0 || min! > stored[at - 1].min!);
}

export function varietyOf(expr: Expr, columns: readonly Variety[]): Variety {
  if (expr.kind === 'column') return columns[expr.index];
  if (expr.kind === 'cast') return { ...varietyOf(expr.args[0], columns), isShared: false };
  if (expr.kind === 'bucket') {
    const { span = Infinity, likely, most } = varietyOf(expr.args[0], columns);
    // Beside the two ends, there is null, and the default value that stands for it.
    const buckets = span / Number(expr.width) + 4;
    return { likely: Math.min(likely, buckets), most: Math.min(most, Math.ceil(buckets)), span };
  }
  if (expr.type === 'BOOLEAN') return { likely: 2, most: 3 };
  if (isArrayType(expr.type)) return UNKNOWN_VARIETY;
  return combined([...columnsIn([expr])].map((index) => columns[index]));
}

export function combined(varieties: readonly Variety[]): Variety {
  return {
    likely: varieties.reduce((product, { likely }) => product * likely, 1),
    most: varieties.reduce((product, { most }) => product * most, 1),
  };
}

/** The columns from which some of the keys are computed alone. */
export function keyColumns(keys: readonly Expr[]): Set<number> {
  return new Set(keys.map((key) => [...columnsIn([key])]).flatMap((columns) => (columns.length === 1 ? columns : [])));
}

/** The columns that an expression runs a pattern or a function over. */
export function textTested(expr: Expr): number[] {
  if (expr.kind === 'like' || expr.kind === 'call') return [...keyColumns([expr])];
  return operandsOf(expr).flatMap(textTested);
}
