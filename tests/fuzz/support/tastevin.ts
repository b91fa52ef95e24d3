import { stringifyJson } from '../../../src/base/json.ts';
import type { Database } from '../../../src/client/database.ts';
import { openTestDatabase } from '../../support/database.ts';
import { defineTable } from '../../v3/write-support.ts';
import type { Engine } from './search.ts';
import type { Target } from './steering.ts';
import { FIELDS, isList, type Table } from './tables.ts';

export interface Layout {
  readonly workers: number;
  readonly segments: number;
  /** Parts of the table config. */
  readonly config?: object;
}

const optionsOf = ({ isSingleStage, seesNulls }: Target) => ({
  useMultistageEngine: !isSingleStage,
  enableNullHandling: seesNulls,
});

export function definitionsOf(name: string, config: object = {}): [schema: object, config: object] {
  const dimensionFieldSpecs = FIELDS.map(({ name, type, kind, whenNull }) => ({
    name,
    dataType: type,
    singleValueField: !isList(kind),
    defaultNullValue: whenNull,
  }));
  const segmentsConfig = { replication: '1' };
  return [
    { schemaName: name, enableColumnBasedNullHandling: true, dimensionFieldSpecs },
    {
      tableName: name,
      tableType: 'OFFLINE',
      segmentsConfig,
      tenants: {},
      metadata: {},
      tableIndexConfig: {},
      ...config,
    },
  ];
}

export async function loadTables(tables: Table[], { workers, segments, config }: Layout): Promise<Database> {
  const db = await openTestDatabase({ workers });
  for (const { name, rows } of tables) {
    await defineTable(db, ...definitionsOf(name, config));
    const lines = rows.map((row) => stringifyJson(Object.fromEntries(FIELDS.map((field, i) => [field.name, row[i]]))));
    // Segments grow in size, so that the first may hold a single row.
    const end = (segment: number) => Math.ceil(rows.length * (segment / segments) ** 2);
    for (let i = 0; i < segments; i++) {
      const text = lines.slice(end(i), end(i + 1)).join('\n');
      if (text) await db.load(new File([text], `${i}.jsonl`), { table: name });
    }
  }
  return db;
}

export const engineOf = (name: string, db: Database): Engine => ({
  name,
  ask: (sql, target) =>
    db.query(sql, { options: optionsOf(target) }).then(
      (result) => ({
        rows: result.rows().map((row) => row.map((value, i) => plain(value, result.columns[i].type))),
        header: result.columns.map((column) => `${column.name} ${column.type}`),
      }),
      (error) => ({ error: `${error.code} ${error.message}` }),
    ),
  close: () => db.close(),
});

/** The generator's decimals have few enough digits to be doubles. */
const plain = (value: unknown, type: string) => (type === 'BIG_DECIMAL' && value !== null ? Number(value) : value);
