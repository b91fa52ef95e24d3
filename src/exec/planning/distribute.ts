import { elementType, type SqlType } from '../../base/types.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import { columnsIn, operandsOf, type ColumnRef, type Expr } from '../../expr/expression.ts';
import type { Aggregate, Filter, Limit, Plan, Project, Scan, Sort } from '../../plan/plan.ts';
import type { SegmentMeta } from '../../segment/metadata.ts';
import { combined, UNKNOWN_VARIETY, varietyOf, varietyOfColumn, type Variety } from './estimate.ts';
import type { AggregateStep, Shuffle, Stage, Step } from './steps.ts';
import { planTableScan, type Demand, type TableScan } from './table-scan.ts';

export type SegmentSource = (table: string) => readonly SegmentMeta[];

export interface Distribution {
  /** In the order in which they run. The last one's output is the result. */
  readonly stages: readonly Stage[];
  /** Which of the pool's workers take part: a stage's `i`th step runs on the `i`th of them. */
  readonly workers: readonly number[];
  readonly scans: ReadonlyMap<Scan, TableScan>;
  /** For each aggregate that is done in two phases, how its partial results move. */
  readonly merges: ReadonlyMap<Aggregate, Shuffle | 'gather'>;
}

/** The top of a stage in the making. */
interface Flow {
  readonly steps: readonly Step[];
  readonly isLocal: boolean;
  readonly types: readonly SqlType[];
  readonly mostRows: number;
  readonly varieties: readonly Variety[];
}

/** Up to this many groups, merging them on the coordinator is quicker than another round among the workers. */
const MOST_GATHERED_GROUPS = 16_384;
/** A partition's hash table and states should fit in a core's cache. */
const GROUPS_PER_PARTITION = 65_536;
const MOST_PARTITIONS = 256;
const NONE: ReadonlySet<number> = new Set();

/** Cuts a plan into stages for a pool of workers that share nothing. */
export function distribute(plan: Plan, segmentsOf: SegmentSource, workerCount: number): Distribution {
  const planner = new Planner(segmentsOf, workerCount);
  planner.close(planner.flow(plan, { columns: everyColumn(plan), keyed: NONE, rows: Infinity }));
  return planner;
}

class Planner implements Distribution {
  readonly stages: Stage[] = [];
  workers: number[] = [];
  readonly scans: Map<Scan, TableScan> = new Map();
  readonly merges: Map<Aggregate, Shuffle | 'gather'> = new Map();
  #sharedCount = 0;

  constructor(
    private readonly segmentsOf: SegmentSource,
    private readonly workerCount: number,
  ) {}

  flow(plan: Plan, demand: Demand): Flow {
    switch (plan.kind) {
      case 'scan':
        return this.#scan(plan, undefined, demand);
      case 'values': {
        const varieties = plan.types.map(() => UNKNOWN_VARIETY);
        return { steps: [plan], isLocal: true, types: plan.types, mostRows: plan.rows.length, varieties };
      }
      case 'filter':
        return this.#filter(plan, demand);
      case 'project':
        return this.#project(plan, demand);
      case 'aggregate':
        return this.#aggregate(plan);
      case 'sort':
        return this.#sort(plan, Infinity);
      case 'limit':
        return this.#limit(plan);
    }
  }

  /** Ends a stage, and returns the flow that receives its output. */
  close(flow: Flow, shuffle?: Shuffle): Flow {
    const stage = this.stages.push({ steps: flow.steps, isLocal: flow.isLocal, shuffle }) - 1;
    const receive: Step = { kind: 'receive', types: flow.types, stage };
    return { ...flow, isLocal: !shuffle, steps: shuffle ? flow.steps.map(() => receive) : [receive] };
  }

  #gathered(flow: Flow): Flow {
    return flow.steps.length > 1 ? this.close(flow) : flow;
  }

  #scan(scan: Scan, predicate: Expr | undefined, demand: Demand): Flow {
    // A costly test is worth a table-wide dictionary only where every row is going to be tested.
    const keyed = new Set([...demand.keyed, ...(predicate && demand.rows === Infinity ? textTested(predicate) : [])]);
    const table = planTableScan(scan, predicate, { ...demand, keyed }, this.segmentsOf(scan.table), this.workerCount);
    this.scans.set(scan, table);
    this.workers = table.segmentsByWorker.flatMap((segments, worker) => (segments.length > 0 ? [worker] : []));

    const types = scan.columns.map(({ type }) => type);
    const common = {
      kind: 'scan',
      types,
      columns: scan.columns,
      conditions: table.conditions,
      shared: table.shared.map((column) => ({ ...column, sharedAs: this.#sharedCount++ })),
      projectedCount: demand.columns.size,
      mayEndEarly: demand.rows < Infinity,
    } as const;
    const shares = this.workers.length > 0 ? this.workers.map((worker) => table.segmentsByWorker[worker]) : [[]];
    return {
      steps: shares.map((segments) => ({ ...common, segments })),
      isLocal: this.workers.length === 0,
      types,
      mostRows: table.rowsToScan,
      varieties: table.stored.map((stored) => varietyOfColumn(stored, table.rowsToScan)),
    };
  }

  #filter({ input, predicate }: Filter, demand: Demand): Flow {
    if (input.kind === 'scan') return this.#scan(input, predicate, demand);
    const columns = columnsIn([predicate], new Set(demand.columns));
    const flow = this.flow(input, { columns, keyed: demand.keyed, rows: Infinity });
    return extend(flow, (below) => ({ kind: 'filter', types: flow.types, input: below, predicate }));
  }

  #project({ input, expressions }: Project, demand: Demand): Flow {
    const sources = (indexes: ReadonlySet<number>): Expr[] => [...indexes].map((index) => expressions[index]);
    const columns = columnsIn(sources(demand.columns));
    const flow = this.flow(input, { columns, keyed: keyColumns(sources(demand.keyed)), rows: demand.rows });
    const types = expressions.map(({ type }) => type);
    return {
      ...extend(flow, (below) => ({ kind: 'project', types, input: below, expressions })),
      varieties: expressions.map((expression) => varietyOf(expression, flow.varieties)),
    };
  }

  #aggregate(plan: Aggregate): Flow {
    const { keys, aggregations } = plan;
    const distincts = aggregations.flatMap(({ kind, args }) => (kind === 'distinctCount' ? args : []));
    const flow = this.flow(plan.input, {
      columns: columnsIn([...keys, ...aggregations.flatMap(({ args }) => args)]),
      keyed: keyColumns([...keys, ...distincts]),
      rows: Infinity,
    });
    const keyVarieties = keys.map((key) => varietyOf(key, flow.varieties));
    const variety = combined(keyVarieties);
    const likelyGroups = Math.min(variety.likely, flow.mostRows);
    const keyTypes = keys.map(({ type }) => elementType(type));
    const workerCount = flow.steps.length;
    const common = {
      kind: 'aggregate',
      types: [...keyTypes, ...aggregations.map(({ type }) => type)],
      mostGroups: variety.most,
    } as const;
    const over = (source: Flow, step: Omit<AggregateStep, 'input'>): Flow => ({
      ...extend(source, (input) => ({ ...step, input })),
      mostRows: Math.max(1, Math.min(variety.most, flow.mostRows)),
      varieties: [...keyVarieties, ...aggregations.map(() => UNKNOWN_VARIETY)],
    });

    const phase = workerCount > 1 ? 'partial' : 'complete';
    const first = over(flow, { ...common, phase, keys, aggregations, expectedRows: flow.mostRows / workerCount });
    if (phase === 'complete') return first;

    const isSmall = keys.length === 0 || (likelyGroups <= MOST_GATHERED_GROUPS && distincts.length === 0);
    const wanted = Math.min(MOST_PARTITIONS, likelyGroups / GROUPS_PER_PARTITION);
    const shuffle = isSmall
      ? undefined
      : { keyCount: keys.length, partitionsPerWorker: Math.ceil(wanted / workerCount) };
    this.merges.set(plan, shuffle ?? 'gather');
    return over(this.close(first, shuffle), {
      ...common,
      phase: 'final',
      keys: keyTypes.map((type, index) => ({ kind: 'column', type, index })),
      aggregations: aggregations.map((aggregation, index) => mergerOf(aggregation, keys.length + index)),
      expectedRows: likelyGroups / (shuffle?.partitionsPerWorker ?? 1),
    });
  }

  #sort({ input, keys }: Sort, limit: number): Flow {
    const sorted = (flow: Flow): Flow =>
      extend(flow, (below) => ({ kind: 'sort', types: flow.types, input: below, keys, limit }));
    const flow = this.flow(input, { columns: everyColumn(input), keyed: NONE, rows: Infinity });
    return sorted(this.#gathered(flow.steps.length > 1 && limit < flow.mostRows ? sorted(flow) : flow));
  }

  #limit({ input, offset, count }: Limit): Flow {
    const rows = count === 0 ? 0 : offset + count;
    const limited = (flow: Flow, skip: number, keep: number): Flow => ({
      ...extend(flow, (below) => ({ kind: 'limit', types: flow.types, input: below, offset: skip, count: keep })),
      mostRows: Math.min(flow.mostRows, keep * flow.steps.length),
    });
    if (input.kind === 'sort') return limited(this.#sort(input, rows), offset, count);
    const flow = this.flow(input, { columns: everyColumn(input), keyed: NONE, rows });
    return limited(this.#gathered(flow.steps.length > 1 ? limited(flow, 0, rows) : flow), offset, count);
  }
}

function extend(flow: Flow, wrap: (input: Step) => Step): Flow {
  const steps = flow.steps.map(wrap);
  return { ...flow, steps, types: steps[0].types };
}

/** The aggregation that combines another's states, found in the given column. */
function mergerOf(aggregation: Aggregation, index: number): Aggregation {
  const state: ColumnRef = { kind: 'column', type: aggregation.type, index };
  return { ...aggregation, args: [state] };
}

function everyColumn(plan: Plan): Set<number> {
  return new Set(Array.from({ length: widthOfPlan(plan) }, (_, index) => index));
}

function widthOfPlan(plan: Plan): number {
  if (plan.kind === 'scan') return plan.columns.length;
  if (plan.kind === 'values') return plan.types.length;
  if (plan.kind === 'project') return plan.expressions.length;
  return plan.kind === 'aggregate' ? plan.keys.length + plan.aggregations.length : widthOfPlan(plan.input);
}

/** The columns from which some of the keys are computed alone. */
function keyColumns(keys: readonly Expr[]): Set<number> {
  return new Set(keys.map((key) => [...columnsIn([key])]).flatMap((columns) => (columns.length === 1 ? columns : [])));
}

/** The columns that a condition runs a pattern or a function over. */
function textTested(condition: Expr): number[] {
  if (condition.kind === 'like' || condition.kind === 'call') return [...keyColumns([condition])];
  return operandsOf(condition).flatMap(textTested);
}
