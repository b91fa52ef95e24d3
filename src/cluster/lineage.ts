import { route, type Controller } from './controller.ts';

/** One consistent push, as the controller records it. */
export interface LineageEntry {
  readonly id: string;
  readonly segmentsFrom: readonly string[];
  readonly segmentsTo: readonly string[];
  readonly state: 'IN_PROGRESS' | 'COMPLETED' | 'REVERTED';
}

export async function lineageOf(controller: Controller, table: string): Promise<LineageEntry[]> {
  const path = route`/segments/${table}/lineage?type=OFFLINE`;
  const lineage = await controller.ask<{ lineageEntries?: Record<string, Omit<LineageEntry, 'id'>> }>({
    action: `read the earlier pushes to ${table}`,
    path,
  });
  return Object.entries(lineage?.lineageEntries ?? {}).map(([id, entry]) => ({ ...entry, id }));
}

/** From now on, queries see `from` and not `to`. The same call again ends an earlier one that was left open. */
export async function startReplacing(
  controller: Controller,
  table: string,
  segmentsFrom: readonly string[],
  segmentsTo: readonly string[],
): Promise<string> {
  const { segmentLineageEntryId } = await controller.json<{ segmentLineageEntryId: string }>({
    action: `start replacing the segments of ${table}`,
    method: 'POST',
    path: route`/segments/${table}/startReplaceSegments?type=OFFLINE&forceCleanup=true`,
    body: { segmentsFrom, segmentsTo },
  });
  return segmentLineageEntryId;
}

export async function endReplacing(controller: Controller, table: string, id: string): Promise<void> {
  const path = route`/segments/${table}/endReplaceSegments?type=OFFLINE&segmentLineageEntryId=${id}`;
  await controller.text({ action: `switch ${table} to its new segments`, method: 'POST', path, isSlow: true });
}

export async function revertReplacing(controller: Controller, table: string, id: string): Promise<void> {
  const entry = route`type=OFFLINE&segmentLineageEntryId=${id}`;
  const path = route`/segments/${table}/revertReplaceSegments?forceRevert=true&` + entry;
  await controller.text({ action: `revert ${table} to its old segments`, method: 'POST', path });
}
