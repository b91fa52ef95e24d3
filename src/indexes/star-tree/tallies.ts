// The numbers that a tree's rows hold while it is built. Each loop sees one class of array, which keeps it quick.
import type { SqlType } from '../../base/types.ts';
import { fixedArrayFor, isValid, type Column, type FixedArray } from '../../vector/column.ts';
import type { Measure } from './layout.ts';
import type { Ranks } from './ranks.ts';

/** One measure for some rows: in 64-bit integers if doubles could lose a digit of it. */
export interface Tally {
  readonly kind: Measure['kind'];
  readonly values: Float64Array | BigInt64Array;
}

/** What changes no result. NaN is the greatest double. */
const NEUTRAL_DOUBLES = { count: 0, sum: 0, min: NaN, max: -Infinity } as const;
const NEUTRAL_LONGS = { count: 0n, sum: 0n, min: 2n ** 63n - 1n, max: -(2n ** 63n) } as const;
const WORD = 2 ** 32;

/** A measure of each of a segment's rows alone. Undefined for a LONG sum that some of the rows could overflow. */
export function tallyOf({ kind, type, skipsNulls }: Measure, column: Column): Tally | undefined {
  const validity = skipsNulls ? column.validity : undefined;
  const doubles = kind === 'count' ? new Float64Array(column.length).fill(1) : doublesOf(column);
  if (validity) {
    for (let row = 0; row < doubles.length; row++) if (!isValid(validity, row)) doubles[row] = NEUTRAL_DOUBLES[kind];
  }
  if (kind === 'count' || fixedArrayFor(type) !== BigInt64Array) return { kind, values: doubles };

  const magnitude = magnitudeOf(doubles, kind === 'sum');
  if (magnitude < 2 ** 53) return { kind, values: doubles };
  if (kind === 'sum' && magnitude >= 2 ** 62) return undefined;
  const longs = column.values instanceof BigInt64Array ? longsOf(column) : toLongs(doubles);
  if (validity)
    for (let row = 0; row < longs.length; row++) if (!isValid(validity, row)) longs[row] = NEUTRAL_LONGS[kind];
  return { kind, values: longs };
}

/** The sum or the greatest of the absolute values that are finite. */
function magnitudeOf(values: Float64Array, isSum: boolean): number {
  let magnitude = 0;
  for (let i = 0; i < values.length; i++) {
    const size = Math.abs(values[i]);
    if (size < Infinity) magnitude = isSum ? magnitude + size : Math.max(magnitude, size);
  }
  return magnitude;
}

function doublesOf({ values, ids, length }: Column): Float64Array {
  const entries = values instanceof BigInt64Array ? toDoubles(values) : new Float64Array(values);
  if (!ids) return entries;
  const doubles = new Float64Array(length);
  for (let row = 0; row < length; row++) doubles[row] = entries[ids[row]];
  return doubles;
}

function longsOf({ values, ids, length }: Column): BigInt64Array {
  const entries = values as BigInt64Array;
  if (!ids) return entries.slice();
  const longs = new BigInt64Array(length);
  for (let row = 0; row < length; row++) longs[row] = entries[ids[row]];
  return longs;
}

function toDoubles(longs: BigInt64Array): Float64Array {
  const words = new Int32Array(longs.buffer, longs.byteOffset, longs.length * 2);
  const doubles = new Float64Array(longs.length);
  for (let i = 0; i < doubles.length; i++) doubles[i] = words[2 * i + 1] * WORD + (words[2 * i] >>> 0);
  return doubles;
}

/** What is not finite becomes 0. */
function toLongs(doubles: Float64Array): BigInt64Array {
  const words = new Int32Array(doubles.length * 2);
  for (let i = 0; i < doubles.length; i++) {
    words[2 * i] = doubles[i];
    words[2 * i + 1] = Math.floor(doubles[i] / WORD);
  }
  return new BigInt64Array(words.buffer);
}

/** The tally with a new row after its own for each group of the chosen rows. With `isFresh`, the new rows alone. */
export function withGroups({ kind, values }: Tally, rows: Int32Array, groups: Ranks, isFresh: boolean): Tally {
  const kept = isFresh ? 0 : values.length;
  if (values instanceof Float64Array) {
    const all = new Float64Array(kept + groups.count).fill(NEUTRAL_DOUBLES[kind], kept);
    all.set(values.subarray(0, kept));
    combineDoubles(kind, values, rows, groups.of, all.subarray(kept));
    return { kind, values: all };
  }
  const all = new BigInt64Array(kept + groups.count).fill(NEUTRAL_LONGS[kind], kept);
  all.set(values.subarray(0, kept));
  combineLongs(kind, values, rows, groups.of, all.subarray(kept));
  return { kind, values: all };
}

function combineDoubles(
  kind: Measure['kind'],
  values: Float64Array,
  rows: Int32Array,
  groups: Int32Array,
  out: Float64Array,
): void {
  for (let i = 0; i < rows.length; i++) {
    const value = values[rows[i]];
    const group = groups[i];
    if (kind === 'max') out[group] = Math.max(out[group], value);
    else if (kind !== 'min') out[group] += value;
    else if (value < out[group] || Number.isNaN(out[group])) out[group] = value;
  }
}

function combineLongs(
  kind: Measure['kind'],
  values: BigInt64Array,
  rows: Int32Array,
  groups: Int32Array,
  out: BigInt64Array,
): void {
  for (let i = 0; i < rows.length; i++) {
    const value = values[rows[i]];
    const group = groups[i];
    if (kind === 'sum') out[group] = BigInt.asIntN(64, out[group] + value);
    else if (kind === 'min' ? value < out[group] : value > out[group]) out[group] = value;
  }
}

export function valuesOf({ values }: Tally, type: SqlType): FixedArray {
  if (values instanceof BigInt64Array || type === 'DOUBLE') return values;
  const Values = fixedArrayFor(type)!;
  if (Values === BigInt64Array) return toLongs(values);
  const converted = new Values(values.length) as Exclude<FixedArray, BigInt64Array>;
  converted.set(values);
  return converted;
}
