import { comparatorFor } from '../../base/compare.ts';
import type { Scalar } from '../../base/types.ts';
import type { ComparisonOperator, Expr } from '../../expr/expression.ts';
import type { Arena } from '../../kernels/arena.ts';
import { lastResult } from '../vectors/batch.ts';
import { readValue } from '../vectors/columns.ts';
import { rowsInRun, validRows, type IdRun } from '../vectors/masks.ts';
import type { Dictionary, Plain } from '../vectors/vector.ts';
import type { Evaluator } from './evaluator.ts';
import { booleans } from './logic.ts';

interface Bound {
  readonly column: number;
  readonly operator: ComparisonOperator;
  readonly value: Scalar;
}

/** Where a test compares a column with constants and the dictionary is sorted, a binary search makes it a run of ids. */
export function searchingDictionary(test: Expr, keepsNulls: boolean, otherwise: Evaluator, parent: Arena): Evaluator {
  const bounds = (test.kind === 'and' ? test.args : [test]).map(boundOf);
  if (!bounds.every((bound) => bound !== undefined)) return otherwise;
  const [{ column, operator }] = bounds;
  if (bounds.length > 1 && bounds.some((bound) => bound.operator === '<>')) return otherwise;

  const scratch = parent.child();
  const runIn = lastResult((dictionary: Dictionary) => search(dictionary.entries, bounds, scratch));
  return (batch) => {
    const vector = batch.column(column);
    if (vector.kind !== 'coded' || !vector.dictionary.isSorted) return otherwise(batch);
    const { arena, length } = batch;
    const valid = keepsNulls || operator === '<>' ? validRows(vector, arena) : true;
    return booleans(rowsInRun(vector, runIn(vector.dictionary), arena), valid, length, arena);
  };
}

function boundOf(test: Expr): Bound | undefined {
  if (test.kind !== 'compare') return undefined;
  const [left, right] = test.args;
  if (left.kind !== 'column' || right.kind !== 'literal' || right.value === null) return undefined;
  return { column: left.index, operator: test.operator, value: right.value as Scalar };
}

function search(entries: Plain, bounds: readonly Bound[], scratch: Arena): IdRun {
  const compare = comparatorFor(entries.type);
  const size = entries.length - (entries.valid ? 1 : 0);
  const orderAt = (id: number, value: Scalar): number => compare(readValue(entries, id, scratch) as Scalar, value);
  let [first, past] = [0, size];
  for (const { operator, value } of bounds) {
    let [below, high] = [0, size];
    while (below < high) {
      const middle = (below + high) >>> 1;
      if (orderAt(middle, value) < 0) below = middle + 1;
      else high = middle;
    }
    const atMost = below < size && orderAt(below, value) === 0 ? below + 1 : below;
    if (!operator.startsWith('<') || operator === '<>') first = Math.max(first, operator === '>' ? atMost : below);
    if (!operator.startsWith('>')) past = Math.min(past, operator === '<' ? below : atMost);
  }
  scratch.reset();
  return { first, last: past - 1, isInverted: bounds[0].operator === '<>' };
}
