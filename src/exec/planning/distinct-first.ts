import { elementType } from '../../base/types.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import { column, ifNull, literal } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import type { Aggregate } from '../../plan/plan.ts';
import { MOST_BITSET_BYTES } from '../aggregate/distinct.ts';
import { combined, varietyOf } from './estimate.ts';
import type { Flow, Planner } from './flow.ts';

export type AggregateWork = Pick<Aggregate, 'keys' | 'aggregations'>;

const MERGES = { count: 'sum', sum: 'sum', min: 'min', max: 'max' } as const;

/**
 * A distinct count of many values that no bitset can hold, as two aggregates: the first has the value as one more
 * key, and so is done in partitions that fit the cache and the budget; the second counts its groups.
 */
export function distinctFirst(
  { smallRows }: Planner,
  { keys, aggregations }: AggregateWork,
  { varieties, rows }: Flow,
): { inner: AggregateWork; outer: AggregateWork; outputs: Expr[] } | undefined {
  const distincts = aggregations.filter(({ kind }) => kind === 'distinctCount');
  const others = aggregations.filter(({ kind }) => kind in MERGES);
  if (distincts.length !== 1 || others.length + 1 < aggregations.length) return undefined;
  const value = distincts[0].args[0]!;
  const { likely, isShared } = varietyOf(value, varieties);
  const pairs = likely * combined(keys.map((key) => varietyOf(key, varieties))).likely;
  if (Math.min(pairs, rows) <= 16 * smallRows || (isShared && pairs / 8 <= MOST_BITSET_BYTES)) return undefined;

  const outerKeys = keys.map(({ type }, index) => column(elementType(type), index));
  const merged = aggregations.map((one): Aggregation => {
    if (one.kind === 'distinctCount') return { kind: 'count', type: 'LONG', args: [column(value.type, keys.length)] };
    const state = column(one.type, keys.length + 1 + others.indexOf(one));
    return { kind: MERGES[one.kind as keyof typeof MERGES], type: one.type, args: [state] } as Aggregation;
  });
  const results = aggregations.map(({ kind, type }, index) => {
    const result = column(type, keys.length + index);
    return kind === 'count' ? ifNull(result, literal('LONG', 0n)) : result;
  });
  return {
    inner: { keys: [...keys, value], aggregations: others },
    outer: { keys: outerKeys, aggregations: merged },
    outputs: [...outerKeys, ...results],
  };
}
