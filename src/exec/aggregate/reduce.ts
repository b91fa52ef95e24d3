import type { Value } from '../../base/types.ts';
import type { Reduction } from '../../expr/aggregation.ts';
import type { Reducer } from '../../functions/runtime.ts';
import { readIds, readValues, writeValues } from '../vectors/columns.ts';
import type { Vector } from '../vectors/vector.ts';
import type { Accumulator, Phase } from './accumulator.ts';

/** Runs an aggregate that is written in JavaScript, a row at a time. */
export function reducing({ type }: Reduction, reducer: Reducer, phase: Phase): Accumulator {
  // Boxed, since a state may be any value.
  const states: ({ state: unknown } | undefined)[] = [];
  const stateOf = (group: number): { state: unknown } => (states[group] ??= { state: reducer.start() });
  return {
    add(args, groups, scratch): void {
      const columns = args.map((arg) => readValues(arg, scratch));
      const owners = groups.address ? readIds(groups, scratch) : new Int32Array(groups.count);
      const row = new Array<Value>(columns.length);
      for (let i = 0; i < groups.count; i++) {
        for (let c = 0; c < columns.length; c++) row[c] = columns[c][i];
        if (row[0] === null) continue;
        const box = stateOf(owners[i]);
        box.state =
          phase === 'final'
            ? reducer.merge(box.state, reducer.deserialize(row[0] as Uint8Array))
            : reducer.add(box.state, row);
      }
    },
    read(groups, scratch): Vector {
      const chosen = Array.from(readIds(groups, scratch), (group) => stateOf(group).state);
      const results = chosen.map((state) => (phase === 'partial' ? reducer.serialize(state) : reducer.finish(state)));
      return writeValues(phase === 'partial' ? 'BYTES' : type, results, scratch);
    },
  };
}
