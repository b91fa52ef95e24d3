import type { Schema } from '../model/schema.ts';
import type { SegmentMeta } from '../segment/metadata.ts';
import type { Backend, Key, Write } from './backend.ts';
import type { Change, Snapshot, TableRecord, TableState } from './catalog.ts';

interface SchemaRecord {
  readonly schema: Schema;
  readonly isInferred: boolean;
}

interface SegmentRecord {
  readonly segment: SegmentMeta;
  /** The version that added it and its place in that commit, which together order a table's rows. */
  readonly version: number;
  readonly position: number;
}

export const VERSION_KEY: Key = ['version', ''];

const segmentGroup = (table: string): string => `segments/${table}`;
const put = (key: Key, value: unknown): Write => ({ kind: 'put', area: 'catalog', key, value });
const remove = (key: Key): Write => ({ kind: 'delete', area: 'catalog', key });

/** Each schema, table and segment is a record of its own, so a commit writes only what it changes. */
export function recordWrites(changes: readonly Change[], version: number): Write[] {
  let position = 0;
  const writesOf = (change: Change): Write[] => {
    switch (change.kind) {
      case 'putSchema': {
        const { schema, isInferred = false } = change;
        return [put(['schema', schema.schemaName], { schema, isInferred } satisfies SchemaRecord)];
      }
      case 'deleteSchema':
        return [remove(['schema', change.name])];
      case 'putTable': {
        const { config, inferredColumns } = change.table;
        return [put(['table', config.tableName], { config, inferredColumns } satisfies TableRecord)];
      }
      case 'deleteTable':
        return [
          remove(['table', change.name]),
          { kind: 'deleteGroup', area: 'catalog', group: segmentGroup(change.name) },
        ];
      case 'putSegments':
        return change.segments.map((segment) =>
          put([segmentGroup(change.table), segment.name], {
            segment,
            version,
            position: position++,
          } satisfies SegmentRecord),
        );
      case 'deleteSegments':
        return change.names.map((name) => remove([segmentGroup(change.table), name]));
    }
  };
  return [...changes.flatMap(writesOf), put(VERSION_KEY, version)];
}

export async function readVersion(backend: Backend): Promise<number> {
  const [version = 0] = await backend.get<number>('catalog', [VERSION_KEY]);
  return version;
}

export async function readSnapshot(backend: Backend): Promise<Snapshot> {
  const groups = new Map<string, unknown[]>();
  for (const { key, value } of await backend.list('catalog')) {
    if (!groups.has(key[0])) groups.set(key[0], []);
    groups.get(key[0])!.push(value);
  }
  const recordsOf = <T>(group: string): T[] => (groups.get(group) ?? []) as T[];

  const schemas = recordsOf<SchemaRecord>('schema');
  const tables = recordsOf<TableRecord>('table').map((table): [string, TableState] => {
    const segments = recordsOf<SegmentRecord>(segmentGroup(table.config.tableName))
      .sort((a, b) => a.version - b.version || a.position - b.position)
      .map(({ segment }) => segment);
    return [table.config.tableName, { ...table, segments }];
  });
  return {
    version: recordsOf<number>(VERSION_KEY[0])[0] ?? 0,
    schemas: new Map(schemas.map(({ schema }) => [schema.schemaName, schema])),
    inferredSchemas: new Set(schemas.filter(({ isInferred }) => isInferred).map(({ schema }) => schema.schemaName)),
    tables: new Map(tables),
  };
}
