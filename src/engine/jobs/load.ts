import { TastevinError, throwIfCancelled } from '../../base/errors.ts';
import { stringifyJson } from '../../base/json.ts';
import type { IngestInput, IngestResult, IngestTarget } from '../../ingest/request.ts';
import { tableColumns } from '../../model/columns.ts';
import { tableNameForFile, tableNameProblem, withoutType, withType } from '../../model/names.ts';
import { simpleSegmentName } from '../../model/segment-name.ts';
import type { TableConfig } from '../../model/table-config.ts';
import { assertLoadable } from '../../model/unsupported.ts';
import type { LoadOptions, Receipt, ResultColumn } from '../../protocol/api.ts';
import type { SegmentMeta } from '../../segment/metadata.ts';
import type { Change, Snapshot, TableState } from '../../store/catalog.ts';
import { caseTwin, findTable } from '../rest/lookup.ts';
import type { Services } from '../services.ts';
import { storedBytes } from './segment-totals.ts';

/** Where a load's rows go, as of one snapshot. */
interface Destination {
  readonly target: IngestTarget;
  readonly table?: TableState;
}

/** A load reads its files again if another defines or redefines the table meanwhile, as two first loads at once do. */
const MAX_ATTEMPTS = 3;

/** `db.load`: adds files to a table in one commit, and makes the table if there is none. */
export async function load(services: Services, inputs: readonly IngestInput[], options: LoadOptions): Promise<Receipt> {
  const startedAt = performance.now();
  const name = checkedName(inputs, options);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const receipt = await services.catalog.stage((idPrefix) => attemptLoad(services, name, inputs, options, idPrefix));
    if (receipt) return { ...receipt, timeUsedMs: Math.round(performance.now() - startedAt) };
  }
  throw new TastevinError('CONFLICT', `The table ${name} kept changing during the load. Load the files again.`);
}

function checkedName(inputs: readonly IngestInput[], { table, mode = 'append' }: LoadOptions): string {
  if (inputs.length === 0) throw new TastevinError('INVALID_CONFIG', 'There is nothing to load. Give a file or a URL.');
  if (mode !== 'append' && mode !== 'replace') {
    throw new TastevinError('INVALID_CONFIG', `There is no mode "${String(mode)}". Write append or replace.`);
  }
  if (table === undefined) return tableNameForFile(inputs[0].name);
  if (typeof table !== 'string') throw new TastevinError('INVALID_CONFIG', 'The table is not a name. Give it as text.');
  const problem = table.endsWith('_REALTIME') ? 'is that of a REALTIME table' : tableNameProblem(table);
  if (!problem) return withoutType(table);
  throw new TastevinError('INVALID_CONFIG', `The table name "${table}" ${problem}. Use letters, digits and _.`);
}

/** Gives nothing, and changes nothing, if the table's definition is no longer the one that the rows were read by. */
async function attemptLoad(
  services: Services,
  name: string,
  inputs: readonly IngestInput[],
  { mode, format, readerOptions, signal, onProgress }: LoadOptions,
  idPrefix: string,
): Promise<Omit<Receipt, 'timeUsedMs'> | undefined> {
  const replaces = mode === 'replace';
  const { target } = await services.catalog.read((snapshot) => destinationOf(snapshot, name, replaces));
  if (target.kind !== 'new') assertLoadable(target.schema, target.config);
  const built = await services.ingest({ inputs, target, format, readerOptions, idPrefix, signal, onProgress });
  const { schema, config, counts } = built;

  let receipt: Omit<Receipt, 'timeUsedMs'> | undefined;
  await services.catalog.commit((snapshot): Change[] => {
    throwIfCancelled(signal);
    receipt = undefined;
    const { target: current, table } = destinationOf(snapshot, name, replaces);
    if (stringifyJson(current) !== stringifyJson(target)) return [];

    const earlier = table?.segments.map((segment) => segment.name) ?? [];
    const segments = namedSegments(built, new Set(earlier), services.now());
    const inferredColumns = target.kind === 'new' ? built.columnNames : table?.inferredColumns;
    const usedOwnSchema = target.kind === 'declared' && !table;
    receipt = {
      table: schema.schemaName,
      created: !table,
      columns: columnsOf(built, inferredColumns ?? built.columnNames),
      segments: segments.map((segment) => segment.name),
      ...counts,
      bytesRead: inputs.reduce((total, { blob }) => total + blob.size, 0),
      bytesStored: storedBytes(segments),
      notes: [...(usedOwnSchema ? [`The table was made from the schema ${name}, which existed.`] : []), ...built.notes],
    };
    return [
      ...(target.kind === 'new' ? [{ kind: 'putSchema', schema, isInferred: true } as const] : []),
      { kind: 'putTable', table: { config, inferredColumns } },
      { kind: 'deleteSegments', table: config.tableName, names: replaces ? earlier : [] },
      { kind: 'putSegments', table: config.tableName, segments },
    ];
  });
  return receipt;
}

/** What the user wrote is never overwritten. What an earlier load inferred is, once none of its rows stay. */
function destinationOf(snapshot: Snapshot, asked: string, replaces: boolean): Destination {
  // Queries ignore case, so a name that differs only by it means the same table.
  const name = withoutType(caseTwin(withType(asked, 'OFFLINE'), snapshot.tables.keys()) ?? asked);
  const [schema, table] = [snapshot.schemas.get(name), findTable(snapshot, name)];
  const mayInferAgain = snapshot.inferredSchemas.has(name) && (!table || replaces);
  if (!schema || mayInferAgain) return { target: { kind: 'new', table: name }, table };
  const config = table?.config ?? plainConfig(name);
  return { target: { kind: table?.inferredColumns ? 'inferred' : 'declared', schema, config }, table };
}

/** For a schema that has no table yet. */
function plainConfig(name: string): TableConfig {
  return {
    tableName: withType(name, 'OFFLINE'),
    tableType: 'OFFLINE',
    segmentsConfig: { replication: '1' },
    tenants: {},
    tableIndexConfig: { nullHandlingEnabled: true },
    metadata: {},
  };
}

/** `<table>_OFFLINE_<millis>_<sequence>`, going on from the loads of the same millisecond. */
function namedSegments({ config, segments }: IngestResult, taken: Set<string>, createdAt: number): SegmentMeta[] {
  let sequence = 0;
  return segments.flat().map((content) => {
    let name: string;
    do name = simpleSegmentName({ table: config.tableName, postfix: String(createdAt), sequence: sequence++ });
    while (taken.has(name));
    return { ...content, name, createdAt };
  });
}

function columnsOf({ schema, config }: IngestResult, order: readonly string[]): ResultColumn[] {
  const types = new Map(tableColumns(schema, config).map(({ name, type }) => [name, type]));
  return order.map((name) => ({ name, type: types.get(name)! }));
}
