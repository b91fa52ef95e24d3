import { transfer } from 'comlink';
import { throwIfCancelled } from '../base/errors.ts';
import type { Plan } from '../plan/plan.ts';
import type { QueryStats } from '../protocol/api.ts';
import type { Column } from '../vector/column.ts';
import { zeroCounters, type WorkCounters } from './operators/context.ts';
import { transferablesOf, type Parcel } from './operators/parcel.ts';
import { distribute, type Distribution, type SegmentSource } from './planning/distribute.ts';
import type { Step } from './planning/steps.ts';
import type { QueryWorkerApi, Task, TaskResult } from './query-worker.ts';

export type ScanCounters = Omit<QueryStats, 'numRowsResultSet' | 'timeUsedMs'>;

export interface Cluster {
  readonly segmentsOf: SegmentSource;
  readonly workers: readonly QueryWorkerApi[];
  /** On the caller's own thread, for the stages that merge. */
  readonly local: QueryWorkerApi;
  readonly signal?: AbortSignal;
}

export interface Execution {
  /** Runs of rows, in order. */
  readonly chunks: Column[][];
  readonly counters: ScanCounters;
}

let queryCount = 0;

/** Runs a plan's stages in turn, carrying each one's parcels to the workers of the next. */
export async function executePlan(plan: Plan, { segmentsOf, workers, local, signal }: Cluster): Promise<Execution> {
  const distribution = distribute(plan, segmentsOf, workers.length);
  const team = distribution.workers.map((index) => workers[index]);
  const queryId = queryCount++;
  const abandon = (): void => {
    for (const worker of [...team, local]) worker.abandon(queryId).catch(() => undefined);
  };
  const work = zeroCounters();
  /** By stage, then by receiver. */
  const sent: Parcel[][][] = [];

  signal?.addEventListener('abort', abandon);
  try {
    for (const [stage, { steps, isLocal, shuffle }] of distribution.stages.entries()) {
      throwIfCancelled(signal);
      const runs = steps.map((step, self) => {
        const inputs = stagesRead(step).map((sender) => [sender, sent[sender][self].splice(0)] as const);
        const task: Task = {
          queryId,
          stage,
          step,
          inputs,
          shuffle: shuffle && { ...shuffle, self, workerCount: team.length },
        };
        return isLocal
          ? local.run(task)
          : team[self].run(transfer(task, transferablesOf(inputs.flatMap(([, parcels]) => parcels))));
      });
      const results = await Promise.all(runs);
      for (const { counters } of results) addCounters(work, counters);
      sent[stage] = byReceiver(results);
    }
    throwIfCancelled(signal);
  } catch (error) {
    abandon();
    throw error;
  } finally {
    signal?.removeEventListener('abort', abandon);
  }
  return { chunks: sent.at(-1)![0].map(({ columns }) => columns as Column[]), counters: totals(work, distribution) };
}

function stagesRead(step: Step): number[] {
  if (step.kind === 'receive') return [step.stage];
  return 'input' in step ? stagesRead(step.input) : [];
}

function byReceiver(results: readonly TaskResult[]): Parcel[][] {
  return results[0].parcels.map((_, receiver) =>
    results.flatMap(({ parcels }) => parcels[receiver]).sort((a, b) => a.position - b.position),
  );
}

function addCounters(total: WorkCounters, more: WorkCounters): void {
  for (const name of Object.keys(total) as (keyof WorkCounters)[]) total[name] += more[name];
}

function totals(work: WorkCounters, { scans, workers }: Distribution): ScanCounters {
  const sum = (name: 'totalRows' | 'totalSegments' | 'prunedByValue' | 'prunedByLimit'): number =>
    [...scans.values()].reduce((total, scan) => total + scan[name], 0);
  return {
    ...work,
    totalDocs: sum('totalRows'),
    numSegmentsQueried: sum('totalSegments'),
    numSegmentsPrunedByServer: sum('prunedByValue') + sum('prunedByLimit'),
    numSegmentsPrunedByValue: sum('prunedByValue'),
    numSegmentsPrunedByLimit: sum('prunedByLimit'),
    numServersQueried: Math.max(1, workers.length),
    numServersResponded: Math.max(1, workers.length),
  };
}
