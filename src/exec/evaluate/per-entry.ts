import { TastevinError } from '../../base/errors.ts';
import type { Arena } from '../../kernels/arena.ts';
import { Batch } from '../vectors/batch.ts';
import { asEntries } from '../vectors/masks.ts';
import { take } from '../vectors/take.ts';
import { codedOf, favoursEntries, type Dictionary } from '../vectors/vector.ts';
import type { Evaluator } from './evaluator.ts';

/**
 * Runs a function of one column on its dictionary instead of its rows: the result has the same ids and a new
 * dictionary. An entry that makes it fail may belong to no remaining row, so the rows then have the last word.
 */
export function perEntry(column: number, perRow: Evaluator, parent: Arena): Evaluator {
  const arena = parent.child();
  let source: Dictionary | undefined;
  let derived: Dictionary | undefined;
  return (batch) => {
    const vector = batch.column(column);
    if (vector.kind !== 'coded') return perRow(batch);
    if (vector.dictionary !== source) {
      if (!favoursEntries(vector)) return perRow(batch);
      // One batch can hold several passing dictionaries, whose results must not free each other.
      const isPassing = vector.dictionary.batches <= 1;
      if (!isPassing) arena.reset();
      source = isPassing ? undefined : vector.dictionary;
      derived = derive(vector.dictionary, perRow, isPassing ? batch.arena.child() : arena);
    }
    return derived ? codedOf(vector.ids, derived) : perRow(batch);
  };
}

function derive({ entries, batches }: Dictionary, evaluate: Evaluator, arena: Arena): Dictionary | undefined {
  const batch = new Batch(entries.length, arena, 0, (_, rows) => (rows ? take(entries, rows, arena) : entries));
  try {
    return { entries: asEntries(evaluate(batch), arena), isSorted: false, batches };
  } catch (error) {
    if (!(error instanceof TastevinError)) throw error;
    arena.reset();
    return undefined;
  }
}
