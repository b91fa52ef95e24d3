import { stripTrailingZeros } from '../base/decimal.ts';
import type { Scalar, SqlType } from '../base/types.ts';
import type { Expr } from '../expr/expression.ts';
import { entryCount, type Column } from '../vector/column.ts';
import { searchEntries } from './entries.ts';

interface Bound {
  readonly operator: '<' | '<=' | '>' | '>=';
  readonly value: Scalar;
}

/** A comparison with constants: equal to one of some values, or within all of some bounds. */
export type ValueTest = { readonly values: readonly Scalar[] } | { readonly bounds: readonly Bound[] };

export const ONLY_EQUALITY = { passedOver: 'it answers only = and IN, on the column itself' } as const;

/** What a predicate asks of the column's values, or of the elements of a multi-value one. */
export function columnTestOf(predicate: Expr): ValueTest | undefined {
  const isColumn = ({ kind }: Expr): boolean => kind === 'column';
  const isOfElements = predicate.kind === 'anyElement' && isColumn(predicate.args[0]);
  return valueTestOf(isOfElements ? predicate.predicate : predicate, isColumn);
}

/** Undefined unless the predicate compares one expression, which `isSubject` knows, with constants. */
export function valueTestOf(predicate: Expr, isSubject: (expr: Expr) => boolean): ValueTest | undefined {
  if (predicate.type === 'BOOLEAN' && isSubject(predicate)) return { values: [true] };
  if (predicate.kind === 'in')
    return isSubject(predicate.args[0]) ? { values: predicate.values as Scalar[] } : undefined;
  if (predicate.kind === 'and') {
    const tests = predicate.args.map((arg) => valueTestOf(arg, isSubject));
    const areBounds = tests.every((test) => test !== undefined && 'bounds' in test);
    return areBounds ? { bounds: tests.flatMap(({ bounds }) => bounds) } : undefined;
  }
  if (predicate.kind !== 'compare') return undefined;
  const { operator, args } = predicate;
  if (!isSubject(args[0]) || args[1].kind !== 'literal' || args[1].value === null || operator === '<>')
    return undefined;
  const value = args[1].value as Scalar;
  return operator === '=' ? { values: [value] } : { bounds: [{ operator, value }] };
}

/** Which of some entries that never decrease pass a test: ascending pairs of a start and an end that is left out. */
export function passingRuns(test: ValueTest, entries: Column): number[] {
  if ('bounds' in test) {
    let [start, end] = [0, entryCount(entries)];
    for (const { operator, value } of test.bounds) {
      const place = searchEntries(entries, value)[operator === '>' || operator === '<=' ? 1 : 0];
      if (operator.startsWith('>')) start = Math.max(start, place);
      else end = Math.min(end, place);
    }
    return start < end ? [start, end] : [];
  }
  if (test.values.length === 1) {
    const run = searchEntries(entries, test.values[0]);
    return run[0] < run[1] ? run : [];
  }
  const runs: number[] = [];
  for (const [start, end] of test.values.map((value) => searchEntries(entries, value)).sort((a, b) => a[0] - b[0])) {
    if (start === end) continue;
    if (runs.length > 0 && start <= runs.at(-1)!) runs[runs.length - 1] = end;
    else runs.push(start, end);
  }
  return runs;
}

/** The one spelling of the values that equal this one, for hashing: 0 for -0, and 1.5 for 1.50. */
export function canonical(value: Scalar, type: SqlType): Scalar {
  if (type === 'BIG_DECIMAL') return stripTrailingZeros(value as string);
  return typeof value !== 'number' ? value : Number.isNaN(value) ? NaN : value + 0;
}
