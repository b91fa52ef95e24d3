import { TastevinError } from '../../base/errors.ts';
import type { SegmentMeta } from '../../segment/metadata.ts';
import type { Snapshot, TableState } from '../../store/catalog.ts';
import { schemaOf, tableNamed } from './lookup.ts';
import type { Call, Route } from './route.ts';
import { segmentMetadata } from './segment-facts.ts';
import { aboutTable } from './table-routes.ts';

export const SEGMENT_ROUTES: readonly Route[] = [
  [
    'GET',
    '/segments/{table}',
    aboutTable(({ config, segments }) => [{ [config.tableType]: segments.map(({ name }) => name) }]),
  ],
  ['GET', '/segments/{table}/metadata', aboutTable(allMetadata)],
  ['GET', '/segments/{table}/{segment}/metadata', aboutTable(oneMetadata)],
  ['DELETE', '/segments/{table}', deleteSegments],
  ['DELETE', '/segments/{table}/{segment}', deleteSegment],
];

async function allMetadata(table: TableState, snapshot: Snapshot, { query }: Call): Promise<object> {
  const names = query.getAll('segments');
  const segments = names.length > 0 ? names.map((name) => segmentNamed(table, name)) : table.segments;
  const schema = schemaOf(snapshot, table);
  const facts = await Promise.all(
    segments.map((one) => segmentMetadata(one, schema, table.config, query.getAll('columns'))),
  );
  return Object.fromEntries(segments.map(({ name }, i) => [name, facts[i]]));
}

function oneMetadata(table: TableState, snapshot: Snapshot, { params, query }: Call): Promise<object> {
  const columns = query.has('columns') ? query.getAll('columns') : ['*'];
  return segmentMetadata(segmentNamed(table, params[1]), schemaOf(snapshot, table), table.config, columns);
}

async function deleteSegment(call: Call): Promise<object> {
  await remove(call, [call.params[1]]);
  return { status: 'Segment deleted' };
}

async function deleteSegments(call: Call): Promise<object> {
  // A misspelt `segments` must not turn into a request to delete them all.
  const unknown = [...call.query.keys()].find((key) => !['type', 'segments', 'retention'].includes(key));
  if (unknown) {
    const remedy = 'Write segments=NAME for each segment to delete, or leave it out to delete them all.';
    throw new TastevinError('INVALID_CONFIG', `There is no parameter ${unknown}. ${remedy}`);
  }
  const names = call.query.getAll('segments');
  const table = await remove(call, names.length > 0 ? names : undefined);
  const some = `Deleted segments: [${names.join(', ')}] from table: ${table}`;
  return { status: names.length > 0 ? some : `All segments of table ${table} deleted` };
}

/** Gives the table's full name. */
async function remove({ services, params, query }: Call, names: readonly string[] | undefined): Promise<string> {
  let tableName = '';
  await services.catalog.commit((snapshot) => {
    const table = tableNamed(snapshot, params[0], query.get('type'));
    const segments = names?.map((name) => segmentNamed(table, name)) ?? table.segments;
    tableName = table.config.tableName;
    return [{ kind: 'deleteSegments', table: tableName, names: segments.map(({ name }) => name) }];
  });
  return tableName;
}

function segmentNamed({ config: { tableName }, segments }: TableState, name: string): SegmentMeta {
  const segment = segments.find((candidate) => candidate.name === name);
  if (segment) return segment;
  throw new TastevinError('NOT_FOUND', `${tableName} has no segment "${name}". GET /segments/${tableName} lists them.`);
}
