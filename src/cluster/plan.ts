import { TastevinError } from '../base/errors.ts';
import { fieldSpecs } from '../model/columns.ts';
import { FIELD_LISTS } from '../model/schema.ts';
import { staleParts } from '../model/segment-parts.ts';
import type { TableConfig } from '../model/table-config.ts';
import type { PushOptions, SegmentPlan } from '../protocol/cluster-api.ts';
import type { ExportTarget } from '../v3/write/request.ts';
import type { ClusterForm } from './cluster-form.ts';
import type { Controller } from './controller.ts';
import { compareDefinitions, type Comparison } from './definitions.ts';
import { lineageOf, type LineageEntry } from './lineage.ts';
import { columnTypes, indexFaults, nameFaults, timeFaults, typeFaults } from './load-faults.ts';
import type { Outgoing, Shipment } from './outgoing.ts';
import { remoteDefinition, segmentNames, storedCrcs, type Definition } from './remote-table.ts';

export interface PlannedSegment extends Outgoing {
  readonly state: SegmentPlan['state'];
  /** Its name before a consistent push gave it another. */
  readonly ownName: string;
}

/** What a push will do, worked out before it writes anything. */
export interface Plan {
  readonly table: string;
  readonly comparison: Comparison;
  /** What the cluster will have once the definitions are settled. */
  readonly definition: Definition;
  readonly segments: readonly PlannedSegment[];
  /** Set if queries are to switch to the new segments at one stroke. `id` is that of a push that was cut off. */
  readonly replacement?: { readonly id?: string };
  readonly removes: readonly string[];
  readonly keeps: readonly string[];
  readonly blockers: readonly string[];
  readonly notes: readonly string[];
}

interface Holdings {
  readonly crcs: ReadonlyMap<string, string>;
  readonly live: readonly string[];
}

export async function makePlan(
  controller: Controller,
  shipment: Shipment,
  { definitions }: Pick<PushOptions, 'definitions'>,
  now: number,
): Promise<Plan> {
  const { table, form, scope } = shipment;
  const ours = form ?? (await remoteDefinition(controller, table));
  const same = { state: 'same', differences: [] } as const;
  const comparison: Comparison = form ? await compareDefinitions(controller, form) : { schema: same, config: same };
  const keepsTheirs = (kind: keyof Comparison): boolean =>
    definitions === 'keep' && comparison[kind].state === 'differs';
  const definition = {
    schema: keepsTheirs('schema') ? comparison.schema.remote! : ours.schema,
    config: keepsTheirs('config') ? comparison.config.remote! : ours.config,
  };
  const clashes = comparison.schema.remote ? [...typeFaults(columnTypes(ours.schema), comparison.schema.remote)] : [];
  const missing = form ? [...missingColumnFaults(form, definition)] : [];
  const isBuildable = form && clashes.length + missing.length === 0;
  const outgoing = await shipment.segments(isBuildable ? targetFor(form, definition) : ours);

  const holdings: Holdings =
    comparison.config.state === 'absent'
      ? { crcs: new Map(), live: [] }
      : { crcs: await storedCrcs(controller, table), live: await segmentNames(controller, table) };
  const isConsistent = outgoing.length > 0 && replacesAll(definition.config, scope);
  const lineage = isConsistent && comparison.config.state !== 'absent' ? await lineageOf(controller, table) : [];
  const placement = isConsistent ? placeInstead(outgoing, holdings, lineage, now) : placeBeside(outgoing, holdings);

  const settled = new Set([...placement.segments.map(({ name }) => name), ...placement.removes]);
  const blockers = [
    ...nameFaults(table),
    ...clashes,
    ...missing,
    ...outgoing.flatMap(({ columns = [] }) => [...typeFaults(columns, definition.schema)]),
    ...indexFaults(definition, outgoing),
    ...timeFaults(definition, outgoing),
  ];
  return {
    table,
    comparison,
    definition,
    ...placement,
    keeps: holdings.live.filter((name) => !settled.has(name)),
    blockers: [...new Set(blockers)],
    notes: [...hiddenColumnNotes(ours, outgoing, definition)],
  };
}

export function isRefreshed(config: TableConfig): boolean {
  const batch = config.ingestionConfig?.batchIngestionConfig;
  return (batch?.segmentIngestionType ?? config.segmentsConfig.segmentPushType)?.toUpperCase() === 'REFRESH';
}

export function replacesAll(config: TableConfig, scope: Shipment['scope']): boolean {
  const isAsked = config.ingestionConfig?.batchIngestionConfig?.consistentDataPush === true;
  return isRefreshed(config) && (scope === 'table' || (scope === 'job' && isAsked));
}

/** Columns that only the cluster has are left for its servers to fill. */
function targetFor(form: ClusterForm, { schema, config }: Definition): ExportTarget {
  if (schema === form.schema) return { ...form, config };
  const names = new Set(fieldSpecs(form.schema).map(({ name }) => name));
  const lists = FIELD_LISTS.map((list) => [list, schema[list]?.filter(({ name }) => names.has(name))]);
  return { schema: { ...schema, ...Object.fromEntries(lists) }, config, storedNames: form.storedNames };
}

function* missingColumnFaults(form: ClusterForm, { schema, config }: Definition): Generator<string> {
  const names = new Set(fieldSpecs(form.schema).map(({ name }) => name));
  const { timeColumnName } = config.segmentsConfig;
  if (timeColumnName && !names.has(timeColumnName)) {
    yield `The cluster's time column, "${timeColumnName}", is not a column here. Load rows that have it.`;
  } else if (!fieldSpecs(schema).some(({ name }) => names.has(name))) {
    yield "The cluster's table has none of the columns here. Push to a table of another name.";
  }
}

function* hiddenColumnNotes(
  ours: Definition,
  outgoing: readonly Outgoing[],
  { schema }: Definition,
): Generator<string> {
  const names = new Set(
    [...fieldSpecs(ours.schema), ...outgoing.flatMap(({ columns = [] }) => columns)].map(({ name }) => name),
  );
  for (const { name } of fieldSpecs(schema)) names.delete(name);
  if (names.size > 0) yield `The cluster's schema lacks ${[...names].join(', ')}, so queries there cannot use them.`;
}

type Placement = Pick<Plan, 'segments' | 'removes' | 'replacement'>;

function planned(segment: Outgoing, crcs: Holdings['crcs'], name = segment.name): PlannedSegment {
  const state = crcs.has(name) ? (crcs.get(name) === segment.crc ? 'same' : 'differs') : 'absent';
  return { ...(name === segment.name ? segment : segment.renamed!(name)), ownName: segment.name, state };
}

function placeBeside(outgoing: readonly Outgoing[], { crcs, live }: Holdings): Placement {
  return {
    segments: outgoing.map((segment) => planned(segment, crcs)),
    removes: staleParts(live, outgoing),
  };
}

/** A consistent push needs names that the table has never had, unless it only finishes an earlier one. */
function placeInstead(
  outgoing: readonly Outgoing[],
  { crcs, live }: Holdings,
  lineage: readonly LineageEntry[],
  now: number,
): Placement {
  const canRename = outgoing.every(({ renamed }) => renamed);
  const withPostfix = (postfix: string): PlannedSegment[] =>
    outgoing.map((segment) => planned(segment, crcs, segment.name + postfix));
  const under = (names: readonly string[]): PlannedSegment[] | undefined =>
    ['', ...(canRename ? (/_\d{13}$/.exec(names[0] ?? '') ?? []) : [])].map(withPostfix).find(
      (segments) =>
        isSameSet(
          names,
          segments.map(({ name }) => name),
        ) && segments.every(({ state }) => state !== 'differs'),
    );

  const current = under(live);
  if (current) return { segments: current, removes: [] };
  for (const { id, state, segmentsFrom, segmentsTo } of lineage) {
    const segments = state === 'IN_PROGRESS' && isSameSet(segmentsFrom, live) && under(segmentsTo);
    if (segments) return { segments, removes: live, replacement: { id } };
  }

  const used = new Set([...crcs.keys(), ...lineage.flatMap((entry) => [...entry.segmentsFrom, ...entry.segmentsTo])]);
  const segments = withPostfix(canRename ? `_${now}` : '');
  const taken = segments.find(({ name }) => used.has(name));
  if (!taken) return { segments, removes: live, replacement: {} };
  const cause = `A consistent push needs new segment names, and the table has had ${taken.name}, so nothing was sent.`;
  throw new TastevinError('CONFLICT', `${cause} Create the segments again, into an empty folder.`);
}

function isSameSet(first: readonly string[], second: readonly string[]): boolean {
  return first.length === second.length && new Set([...first, ...second]).size === first.length;
}
