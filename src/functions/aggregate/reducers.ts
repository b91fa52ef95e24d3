import { comparatorFor } from '../../base/compare.ts';
import { converterFor } from '../../base/convert.ts';
import { addDecimals, decimalValue, toDecimal, type Decimal } from '../../base/decimal.ts';
import type { Scalar, SqlType, Value } from '../../base/types.ts';
import { identityFor } from '../identity.ts';
import type { Reducer } from '../runtime.ts';
import { listCodec } from './states.ts';

/** The state is the best value so far, or nothing. */
export function extremeValue(type: SqlType, sign: 1 | -1): Reducer<Scalar[]> {
  const compare = comparatorFor(type);
  const add = (best: Scalar[], [value]: readonly Value[]): Scalar[] =>
    best.length === 0 || sign * compare(value as Scalar, best[0]) > 0 ? [value as Scalar] : best;
  return {
    ...listCodec(type),
    start: () => [],
    add,
    merge: (best, other) => (other.length > 0 ? add(best, other) : best),
    finish: ([best = null]) => best,
  };
}

export function decimalSum(): Reducer<Decimal | null> {
  const codec = listCodec<string>('STRING');
  const merge = (a: Decimal | null, b: Decimal | null): Decimal | null => (a && b ? addDecimals(a, b) : (a ?? b));
  return {
    start: () => null,
    add: (sum, [value]) => merge(sum, toDecimal(value as string)),
    merge,
    finish: (sum) => sum && decimalValue(sum),
    serialize: (sum) => codec.serialize(sum ? [decimalValue(sum)] : []),
    deserialize: (bytes) => codec.deserialize(bytes).map(toDecimal)[0] ?? null,
  };
}

/** Keeps each different value once, as `identityFor` spells it. */
function distinctValues(
  type: SqlType,
  valuesOf: (arg: Value) => readonly Scalar[],
  finish: (values: Scalar[]) => Value,
): Reducer<Set<Scalar>> {
  const identity = identityFor(type);
  const codec = listCodec(type === 'BYTES' ? 'STRING' : type);
  return {
    start: () => new Set(),
    add: (seen, [arg]) => valuesOf(arg).reduce((set, value) => set.add(identity(value)), seen),
    merge: (seen, other) => [...other].reduce((set, value) => set.add(value), seen),
    finish: (seen) => finish([...seen]),
    serialize: (seen) => codec.serialize([...seen]),
    deserialize: (bytes) => new Set(codec.deserialize(bytes)),
  };
}

export function distinctElementCount(type: SqlType): Reducer<Set<Scalar>> {
  return distinctValues(
    type,
    (arg) => arg as Scalar[],
    (values) => BigInt(values.length),
  );
}

/** For LONG, DOUBLE or BIG_DECIMAL. */
export function distinctSum(type: SqlType): Reducer<Set<Scalar>> {
  const total = (values: Scalar[]): Value => {
    if (values.length === 0) return null;
    if (type === 'DOUBLE') return (values as number[]).reduce((a, b) => a + b);
    return converterFor('BIG_DECIMAL', type)(decimalValue(values.map(String).map(toDecimal).reduce(addDecimals)));
  };
  return distinctValues(type, (arg) => [arg as Scalar], total);
}
