import type { SqlType } from '../../base/types.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import { arithmetic, caseOf, column, isNull, literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import { columnsIn, type ColumnRef, type Expr } from '../../expr/expression.ts';
import { printAggregation } from '../../expr/print.ts';
import { fixedArrayFor } from '../../vector/column.ts';
import type { PassedOver } from '../kind.ts';
import type { Measure } from './layout.ts';

/** A measure that a query wants. */
export interface Wanted extends Pick<Measure, 'kind' | 'type'> {
  /** The scan's column; absent for the count of rows. */
  readonly index?: number;
  /** Its value for one of the table's own rows, for the segments that have no tree. */
  readonly ofRow: Expr;
}

/** An aggregate, restated over rows that have the scan's columns and then the measures. */
export interface RollUp {
  /** Their results are the partial states of the original ones. */
  readonly aggregations: readonly Aggregation[];
  readonly measures: readonly Wanted[];
  /** The scan's columns that the keys and the aggregations' own conditions read. */
  readonly grouped: ReadonlySet<number>;
}

/** The casts that keep the order of values and cannot fail. Only those to DOUBLE can round, so they come last. */
const WIDER_TYPES: Readonly<Partial<Record<SqlType, readonly SqlType[]>>> = {
  BOOLEAN: ['INT', 'LONG', 'DOUBLE'],
  INT: ['LONG', 'DOUBLE'],
  TIMESTAMP: ['LONG', 'DOUBLE'],
  LONG: ['DOUBLE'],
  FLOAT: ['DOUBLE'],
};

const [ZERO, ONE] = [literal('LONG', 0n), literal('LONG', 1n)];
const ROWS: Wanted = { kind: 'count', type: 'LONG', ofRow: ONE };

/** `names` are those of the scan's columns. */
export function rollUp(
  keys: readonly Expr[],
  aggregations: readonly Aggregation[],
  names: readonly string[],
): RollUp | PassedOver {
  const measures: Wanted[] = [];
  const grouped = columnsIn(keys);
  const measure = (wanted: Wanted): Expr => {
    const { kind, type, index } = wanted;
    const at = measures.findIndex((other) => other.kind === kind && other.type === type && other.index === index);
    return column(type, names.length + (at >= 0 ? at : measures.push(wanted) - 1));
  };

  /** `type` is that of the result. A CASE over dimensions, which FILTER is too, picks alike for all of a tree's row. */
  const restate = (kind: Measure['kind'], type: SqlType, arg: Expr): Expr | undefined => {
    const inner = withoutWidening(arg);
    if (inner.kind === 'case') {
      const isCondition = (at: number): boolean => at % 2 === 0 && at + 1 < inner.args.length;
      const args = inner.args.map((part, at) => (isCondition(at) ? part : restate(kind, type, part)));
      const conditions = inner.args.filter((_, at) => isCondition(at));
      columnsIn(conditions, grouped);
      return args.every((part) => part !== undefined) ? caseOf(args) : undefined;
    }
    if (inner.kind === 'literal') {
      if (kind === 'count') return inner.value === null ? ZERO : measure(ROWS);
      const value = castTo(inner, type);
      const isRepeated = kind === 'sum' && Number(inner.value) !== 0;
      return isRepeated ? arithmetic('*', castTo(measure(ROWS), type), value) : value;
    }
    const isHeld = inner.kind === 'column' && (kind === 'count' || fixedArrayFor(inner.type));
    return isHeld ? castTo(measure(measureOf(kind, type, inner)), type) : undefined;
  };

  const restated: Aggregation[] = [];
  for (const aggregation of aggregations) {
    const { kind, type, args } = aggregation;
    const isHeld = kind === 'count' || kind === 'sum' || kind === 'min' || kind === 'max';
    const arg = isHeld ? restate(kind, type, args[0] ?? ONE) : undefined;
    if (!arg) return { passedOver: `it cannot hold ${printAggregation(aggregation, names)}` };
    restated.push({ kind: kind === 'count' ? 'sum' : kind, type, args: [arg] } as Aggregation);
  }
  return { aggregations: restated, measures, grouped };
}

function withoutWidening(expr: Expr): Expr {
  const isWidening = expr.kind === 'cast' && WIDER_TYPES[expr.args[0].type]?.includes(expr.type);
  return isWidening ? withoutWidening(expr.args[0]) : expr;
}

function measureOf(kind: Measure['kind'], type: SqlType, source: ColumnRef): Wanted {
  const { index } = source;
  if (kind === 'count') return { kind, type, index, ofRow: caseOf([isNull(source), ZERO, ONE]) };
  if (kind === 'sum') return { kind, type, index, ofRow: castTo(source, type) };
  return { kind, type: source.type, index, ofRow: source };
}
