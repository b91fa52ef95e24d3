import type { Plan, Scan } from '../plan/plan.ts';
import { distribute, type SegmentSource } from './planning/distribute.ts';
import type { TableScan } from './planning/table-scan.ts';

/** For EXPLAIN: what the executor would make of each node. */
export function annotatePlan(
  plan: Plan,
  segmentsOf: SegmentSource,
  workerCount: number,
): (node: Plan) => string | undefined {
  const { scans, merges, workers } = distribute(plan, segmentsOf, workerCount);
  return (node) => {
    if (node.kind === 'scan') return describeScan(node, scans.get(node)!, workers.length);
    const merge = node.kind === 'aggregate' ? merges.get(node) : undefined;
    if (!merge) return undefined;
    if (merge === 'gather') return 'partial on each worker, merged by the coordinator';
    return `partial on each worker, merged in ${merge.partitionsPerWorker * workers.length} hash partitions`;
  };
}

function describeScan({ columns }: Scan, scan: TableScan, workerCount: number): string {
  const { totalSegments, prunedByValue, prunedByLimit, rowsToScan, shared } = scan;
  const parts = [`${totalSegments - prunedByValue - prunedByLimit} of ${counted(totalSegments, 'segment')}`];
  if (workerCount > 0) parts.push(`${counted(rowsToScan, 'row')} on ${counted(workerCount, 'worker')}`);
  if (prunedByValue > 0) parts.push(`${prunedByValue} pruned by min and max`);
  if (prunedByLimit > 0) parts.push(`${prunedByLimit} pruned by the limit`);
  if (shared.length > 0) parts.push(`table-wide ids for ${shared.map(({ index }) => columns[index].name).join(', ')}`);
  return parts.join('; ');
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
