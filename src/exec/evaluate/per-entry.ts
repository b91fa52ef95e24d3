import { TastevinError } from '../../base/errors.ts';
import type { Arena } from '../../kernels/arena.ts';
import { Batch } from '../vectors/batch.ts';
import { asEntries } from '../vectors/masks.ts';
import { take } from '../vectors/take.ts';
import { codedOf, favoursEntries, idsAt, type Coded, type Dictionary, type Vector } from '../vectors/vector.ts';
import type { Evaluator } from './evaluator.ts';

/** A guess at how many batches will use a dictionary that is made from no stored one. */
export const MANY_BATCHES = 16;
const MOST_COMBINATION_BITS = 16;

/**
 * Runs a function of one column on its dictionary instead of its rows: the result has the same ids and a new
 * dictionary. An entry that makes it fail may belong to no remaining row, so the rows then have the last word.
 */
export function perEntry(column: number, perRow: Evaluator, parent: Arena): Evaluator {
  const nextArena = successiveArenas(parent);
  let source: Dictionary | undefined;
  let derived: Dictionary | undefined;
  return (batch) => {
    const vector = batch.column(column);
    if (vector.kind !== 'coded') return perRow(batch);
    if (vector.dictionary !== source) {
      if (!favoursEntries(vector)) return perRow(batch);
      const { entries, batches } = vector.dictionary;
      const isPassing = batches <= 1;
      const columns: Vector[] = [];
      columns[column] = entries;
      source = isPassing ? undefined : vector.dictionary;
      const arena = isPassing ? batch.arena.child() : nextArena(batch);
      derived = derive(() => perRow(Batch.over(columns, 0, entries.length, arena)), batches, arena);
    }
    return derived ? codedOf(vector.ids, derived) : perRow(batch);
  };
}

/** As `perEntry`, for a function of several columns with small dictionaries: once for each combination of entries. */
export function perCombination(columns: readonly number[], perRow: Evaluator, parent: Arena): Evaluator {
  const nextArena = successiveArenas(parent);
  let sources: readonly Dictionary[] = [];
  let derived: Dictionary | undefined;
  return (batch) => {
    const { length, arena } = batch;
    const vectors: Coded[] = [];
    // Where each column's id lies in a combination's, and at last their total width.
    const shifts = [0];
    for (const column of columns) {
      const vector = batch.column(column);
      if (vector.kind !== 'coded' || vector.dictionary.batches <= 1) return perRow(batch);
      const bits = shifts.at(-1)! + Math.max(1, Math.ceil(Math.log2(vector.dictionary.entries.length)));
      if (bits > MOST_COMBINATION_BITS) return perRow(batch);
      vectors.push(vector);
      shifts.push(bits);
    }

    if (vectors.some(({ dictionary }, at) => dictionary !== sources[at])) {
      const batches = Math.min(...vectors.map(({ dictionary }) => dictionary.batches));
      if (2 ** shifts.at(-1)! * 2 > length * batches) return perRow(batch);
      sources = vectors.map(({ dictionary }) => dictionary);
      const lasting = nextArena(batch);
      derived = derive(() => perRow(combinations(columns, sources, shifts, lasting)), batches, lasting);
    }
    if (!derived) return perRow(batch);
    const packed = arena.allocate(length * 4);
    vectors.forEach(({ ids }, at) => arena.kernels.packCodes(packed, 4, ids.address, ids.bytes, shifts[at], length));
    return codedOf(idsAt(packed, length), derived);
  };
}

/** A row for each packed id. Those that stand for no combination repeat a column's last entry. */
function combinations(
  columns: readonly number[],
  sources: readonly Dictionary[],
  shifts: readonly number[],
  arena: Arena,
): Batch {
  const count = 2 ** shifts.at(-1)!;
  const vectors: Vector[] = [];
  sources.forEach(({ entries }, at) => {
    const [shift, mask] = [shifts[at], (1 << shifts[at + 1]) - 1];
    const ids = new Int32Array(count);
    for (let id = 0; id < count; id++) ids[id] = Math.min((id & mask) >> shift, entries.length - 1);
    vectors[columns[at]] = take(entries, idsAt(arena.copyOf(ids), count), arena);
  });
  return Batch.over(vectors, 0, count, arena);
}

/** A dictionary of values that are computed in the arena, or undefined if that fails. */
export function derive(compute: () => Vector, batches: number, arena: Arena): Dictionary | undefined {
  try {
    return { entries: asEntries(compute(), arena), isSorted: false, batches };
  } catch (error) {
    if (!(error instanceof TastevinError)) throw error;
    arena.reset();
    return undefined;
  }
}

/** Gives arenas for dictionaries that outlast a batch. The one before goes with the batch, which may still use it. */
export function successiveArenas(parent: Arena): (batch: Batch) => Arena {
  let current: Arena | undefined;
  return (batch) => {
    const previous = current;
    if (previous) batch.arena.onReset(() => previous.reset());
    return (current = parent.child());
  };
}
