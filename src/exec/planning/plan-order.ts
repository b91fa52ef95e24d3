// The nodes that depend on the order of rows.
import { column } from '../../expr/build.ts';
import { columnsIn } from '../../expr/expression.ts';
import { inputsOfWindowFunction } from '../../expr/window.ts';
import type { Limit, Sort, Window } from '../../plan/plan.ts';
import { typesOf } from '../../plan/shape.ts';
import { UNKNOWN_VARIETY } from './estimate.ts';
import { extend, gathered, isSpread, NONE, partitionsPerWorker, within, withOnly } from './flow.ts';
import type { Flow, Planner } from './flow.ts';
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

export function planWindow(planner: Planner, plan: Window, demand: Demand): Flow {
  const { partitionBy, orderBy, functions } = plan;
  const types = typesOf(plan);
  const width = types.length - functions.length;
  const columns = new Set([...within(demand.columns, 0, width), ...partitionBy, ...orderBy.map(({ index }) => index)]);
  columnsIn(functions.flatMap(inputsOfWindowFunction), columns);
  const keyed = new Set([...within(demand.keyed, 0, width), ...partitionBy]);
  let flow = withOnly(columns, planner.flow(plan.input, { columns, keyed, rows: Infinity }));

  if (isSpread(flow) && partitionBy.length > 0 && flow.rows > planner.smallRows) {
    const { workers, rows } = flow;
    const keys = partitionBy.map((index) => column(types[index], index));
    const partitions = partitionsPerWorker(planner, rows, workers.length);
    planner.note(plan, () => `in ${partitions * workers.length} hash partitions`);
    flow = planner.close(flow, { keys, hashesValues: false, receivers: workers, partitionsPerWorker: partitions });
  } else flow = gathered(planner, flow);
  return {
    ...extend(flow, (input) => ({ ...plan, types, input })),
    varieties: [...flow.varieties, ...functions.map(() => UNKNOWN_VARIETY)],
  };
}
