import type { Limit, Sort } from '../../plan/plan.ts';
import { extend, gathered, isSpread, NONE, withOnly, type Flow, type Planner } from './flow.ts';
import type { Demand } from './table-scan.ts';

export function planSort(planner: Planner, { input, keys }: Sort, limit: number, demand: Demand): Flow {
  const sorted = (flow: Flow): Flow =>
    extend(flow, (below) => ({ kind: 'sort', types: flow.types, input: below, keys, limit }));
  const columns = new Set([...demand.columns, ...keys.map(({ index }) => index)]);
  const flow = withOnly(columns, planner.flow(input, { columns, keyed: NONE, rows: Infinity }));
  return sorted(gathered(planner, isSpread(flow) && limit < Infinity ? sorted(flow) : flow));
}

export function planLimit(planner: Planner, { input, offset, count }: Limit, demand: Demand): Flow {
  const rows = count === 0 ? 0 : offset + count;
  const limited = (flow: Flow, skip: number, keep: number): Flow => ({
    ...extend(flow, (below) => ({ kind: 'limit', types: flow.types, input: below, offset: skip, count: keep })),
    rows: Math.min(flow.rows, keep * flow.steps.length),
  });
  if (input.kind === 'sort') return limited(planSort(planner, input, rows, demand), offset, count);
  const { columns } = demand;
  const flow = withOnly(columns, planner.flow(input, { columns, keyed: NONE, rows }));
  return limited(gathered(planner, isSpread(flow) ? limited(flow, 0, rows) : flow), offset, count);
}
