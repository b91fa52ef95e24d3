import type { Moments } from '../../expr/aggregation.ts';
import type { Arena } from '../../kernels/arena.ts';
import { flatten, spanOf } from '../vectors/take.ts';
import { flatOf, type Flat, type Vector } from '../vectors/vector.ts';
import { PerGroup, valuesAmong, wholeRows, wideGroups } from './accumulator.ts';
import type { Accumulator, AccumulatorContext } from './accumulator.ts';

/** The size of one state, whose layout the kernels know. */
export function momentBytes({ kind }: Moments): number {
  return kind === 'variance' ? 24 : 48;
}

export function resultsOfMoments({ kind, isSample }: Moments, states: number, count: number, arena: Arena): Flat {
  const [values, valid] = [arena.allocate(count * 8), arena.allocate(count)];
  if (kind === 'correlation') arena.kernels.correlationsOf(states, count, values, valid);
  else arena.kernels.spreadsOf(states, kind === 'covariance', Number(isSample), count, values, valid);
  return flatOf('DOUBLE', count, values, valid);
}

export function keepingMoments(moments: Moments, { grouping, arena, phase }: AccumulatorContext): Accumulator {
  const stride = momentBytes(moments);
  const states = new PerGroup(stride, grouping, arena);
  return {
    add(args, groups, scratch): void {
      if (phase === 'final') {
        const others = flatten(args[0], scratch) as Flat;
        const start = others.values + spanOf(others, scratch)[0];
        const isPair = moments.kind !== 'variance';
        scratch.kernels.mergeMoments(states.address, isPair, wideGroups(groups, scratch), start, groups.count);
        return;
      }
      const { values, rows } = valuesAmong(wholeRows(args, scratch), args, scratch);
      const owners = wideGroups(groups, scratch, rows);
      scratch.kernels.addMoments(states.address, owners, values[0].values, values[1]?.values ?? 0, values[0].length);
    },
    read({ address, count }, scratch): Vector {
      const [offsets, chosen] = [scratch.allocate((count + 1) * 4), scratch.allocate(count * stride)];
      scratch.kernels.pickMoments(states.address, stride, address, count, offsets, chosen);
      if (phase === 'partial') return flatOf('BYTES', count, chosen, 0, offsets);
      return resultsOfMoments(moments, chosen, count, scratch);
    },
  };
}
