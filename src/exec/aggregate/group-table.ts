import { keepsValues } from '../../expr/aggregation.ts';
import type { Arena } from '../../kernels/arena.ts';
import type { Compiler } from '../evaluate/evaluator.ts';
import type { AggregateStep } from '../planning/steps.ts';
import { Batch, BATCH_ROWS } from '../vectors/batch.ts';
import { nonZero, rowsOf } from '../vectors/masks.ts';
import { sequence, shifted, takeIds } from '../vectors/take.ts';
import { idsAt, type Ids, type Vector } from '../vectors/vector.ts';
import { RowCounts, type Accumulator, type AccumulatorContext } from './accumulator.ts';
import { accumulatorsFor } from './choose.ts';
import { groupingFor, type Grouping } from './grouping.ts';

/** One batch's keys, and the arguments of each aggregation. */
export interface AggregateInput {
  readonly keys: readonly Vector[];
  readonly args: readonly (readonly Vector[])[];
  readonly length: number;
  readonly arena: Arena;
}

/** The groups of an aggregate and their states. Its layout follows the form of the vectors in `sample`. */
export class GroupTable {
  rowCount: number = 0;
  readonly grouping: Grouping;
  readonly #rows: RowCounts;
  readonly #accumulators: Accumulator[];

  constructor(
    private readonly step: AggregateStep,
    sample: AggregateInput,
    compiler: Compiler,
    arena: Arena,
  ) {
    this.grouping = groupingFor(sample.keys, { ...step, expectedRows: likelyRows(step, sample) }, arena);
    this.#rows = new RowCounts(this.grouping, arena);
    const context: AccumulatorContext = {
      arena,
      grouping: this.grouping,
      rows: this.#rows,
      phase: step.phase,
      mostGroups: step.mostGroups,
      compiler,
    };
    this.#accumulators = accumulatorsFor(step.aggregations, sample.args, context);
  }

  add({ keys, args, length, arena }: AggregateInput): void {
    const groups = this.grouping.assign(keys, length, arena);
    this.#rows.countAround(groups, arena, () =>
      this.#accumulators.forEach((accumulator, index) => accumulator.add(args[index], groups, arena)),
    );
    this.rowCount += length;
  }

  /** The groups that have rows or, with no keys, the one group: their keys, then their results. */
  *batches(scratch: Arena): Generator<Batch> {
    const keyCount = this.step.keys.length;
    for (let first = 0; first < this.grouping.size; first += BATCH_ROWS) {
      scratch.reset();
      const groups = keyCount === 0 ? sequence(0, 1, scratch) : this.#groupsWithRows(first, scratch);
      if (groups.count === 0) continue;
      yield new Batch(groups.count, scratch, 0, (index, rows) => {
        const chosen = rows ? takeIds(groups, rows, scratch) : groups;
        if (index < keyCount) return this.grouping.keyOf(index, chosen, scratch);
        return this.#accumulators[index - keyCount].read(chosen, scratch);
      });
    }
  }

  #groupsWithRows(first: number, scratch: Arena): Ids {
    const count = Math.min(BATCH_ROWS, this.grouping.size - first);
    const hasRows = nonZero(idsAt(this.#rows.address + first * 4, count), scratch);
    return shifted(rowsOf(hasRows, count, scratch), first, scratch);
  }
}

/**
 * The planner does not know how many rows a filter or join lets through, but a batch shows it. That differs between
 * workers, so it must not steer states whose form they have to agree on.
 */
function likelyRows({ expectedRows, phase, aggregations }: AggregateStep, { length }: AggregateInput): number {
  if (phase === 'final' || aggregations.some(keepsValues)) return expectedRows;
  return expectedRows * Math.min(1, (4 * length) / BATCH_ROWS);
}
