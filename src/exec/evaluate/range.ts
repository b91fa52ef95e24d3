import { fingerprint, type Connective, type Expr } from '../../expr/expression.ts';
import { Lane, laneOf, widthOf } from '../../kernels/lanes.ts';
import { writeValues } from '../vectors/columns.ts';
import { flatten } from '../vectors/take.ts';
import { flatOf, type Flat } from '../vectors/vector.ts';
import { isDeterministic, type Compiler, type Evaluator } from './evaluator.ts';

const CONSTANT_BYTES = 128;

/** For an AND of a lower and an upper constant bound on one number, which is then computed once and read once. */
export function compileRange({ args }: Connective, compiler: Compiler): Evaluator | undefined {
  const [lower, upper] = ['>', '<'].map((side) =>
    args.find((arg) => arg.kind === 'compare' && arg.operator !== '<>' && arg.operator.startsWith(side)),
  );
  if (args.length !== 2 || lower?.kind !== 'compare' || upper?.kind !== 'compare') return undefined;
  const [tested] = lower.args;
  const { type } = tested;
  const lane = laneOf(type);
  if (lane !== Lane.I32 && lane !== Lane.I64 && lane !== Lane.F64) return undefined;
  if (fingerprint(tested) !== fingerprint(upper.args[0]) || !isDeterministic(tested, compiler.functions))
    return undefined;
  const bounds = [
    inclusive(lower.args[1], lower.operator === '>' ? 1 : 0),
    inclusive(upper.args[1], upper.operator === '<' ? -1 : 0),
  ];
  if (!bounds.every((bound) => bound !== undefined)) return undefined;

  const repeats = bounds.flatMap((bound) => new Array<number | bigint>(CONSTANT_BYTES / widthOf(type)).fill(bound));
  const constants = (writeValues(type, repeats, compiler.arena) as Flat).values;
  const evaluate = compiler.value(tested);
  return (batch) => {
    const { length, arena } = batch;
    const { values, valid } = flatten(evaluate(batch), arena) as Flat;
    const out = arena.allocate(length);
    arena.kernels.between(lane, values, constants, length, out);
    return flatOf('BOOLEAN', length, out, valid);
  };
}

/** A constant's neighbour on one side, or with a `step` of 0 itself. Undefined if there is none. */
function inclusive(bound: Expr, step: -1 | 0 | 1): number | bigint | undefined {
  if (bound.kind !== 'literal' || bound.value === null) return undefined;
  const value = bound.value as number | bigint;
  if (bound.type !== 'DOUBLE') {
    const next = BigInt(value) + BigInt(step);
    return BigInt.asIntN(widthOf(bound.type) * 8, next) === next ? next : undefined;
  }
  if (!Number.isFinite(value)) return undefined;
  if (value === 0) return step * Number.MIN_VALUE;
  const double = Float64Array.of(value as number);
  new BigInt64Array(double.buffer)[0] += BigInt(value > 0 ? step : -step);
  return double[0];
}
