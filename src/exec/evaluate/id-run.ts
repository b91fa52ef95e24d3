import { comparatorFor } from '../../base/compare.ts';
import type { Scalar } from '../../base/types.ts';
import type { ComparisonOperator, Expr, InList } from '../../expr/expression.ts';
import type { Arena } from '../../kernels/arena.ts';
import { lastResult } from '../vectors/batch.ts';
import { readValue, writeValues } from '../vectors/columns.ts';
import { rowsInRun, validRows, type IdRun } from '../vectors/masks.ts';
import { codedOf, favoursEntries, flatOf, type Dictionary, type Flat, type Plain } from '../vectors/vector.ts';
import { wordsOf } from '../vectors/words.ts';
import type { Evaluator } from './evaluator.ts';
import { booleans } from './logic.ts';
import { successiveArenas } from './per-entry.ts';

interface Bound {
  readonly column: number;
  readonly operator: ComparisonOperator;
  readonly value: Scalar;
}

/** Where a test compares a column with constants and its dictionary is sorted, a binary search gives a run of ids. */
export function searchingDictionary(test: Expr, keepsNulls: boolean, otherwise: Evaluator, parent: Arena): Evaluator {
  if (test.kind === 'in') return markingEntries(test, otherwise, parent);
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

/** The members of a list much shorter than a sorted dictionary are sought in it, so most entries are never read. */
function markingEntries({ values, args: [operand] }: InList, otherwise: Evaluator, parent: Arena): Evaluator {
  if (operand.kind !== 'column' || operand.type === 'BIG_DECIMAL') return otherwise;
  const keysOf = (vector: Flat, arena: Arena): number => (vector.offsets ? vector.values : wordsOf(vector, arena));
  const nextArena = successiveArenas(parent);
  let source: Dictionary | undefined;
  let marked: Dictionary;
  return (batch) => {
    const vector = batch.column(operand.index);
    if (vector.kind !== 'coded') return otherwise(batch);
    if (vector.dictionary !== source) {
      const { isSorted, batches } = vector.dictionary;
      const entries = vector.dictionary.entries as Flat;
      if (!isSorted || entries.length < values.length * 64 || !favoursEntries(vector)) return otherwise(batch);
      const { arena } = batch;
      const sought = writeValues(operand.type, values, arena) as Flat;
      const size = entries.length - (entries.valid ? 1 : 0);
      const [keys, soughtKeys] = [keysOf(entries, arena), keysOf(sought, arena)];
      const marks = nextArena(batch).filled(entries.length, 0);
      const isText = operand.type !== 'BYTES';
      arena.kernels.markSorted(isText, entries.offsets, keys, size, sought.offsets, soughtKeys, values.length, marks);
      source = vector.dictionary;
      marked = { entries: flatOf('BOOLEAN', entries.length, marks, entries.valid), isSorted: false, batches };
    }
    return codedOf(vector.ids, marked);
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
