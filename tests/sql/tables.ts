import type { Database } from '../../src/client/database.ts';

const field = (name, dataType, more = {}) => ({ name, dataType, ...more });
const many = { singleValueField: false };

/** Each table's rows, in two segments so that partial results are merged. */
const TABLES = [
  {
    schemaName: 'wines',
    dimensionFieldSpecs: [
      field('id', 'INT'),
      field('name', 'STRING'),
      field('region', 'STRING'),
      field('bottles', 'INT'),
      field('price', 'DOUBLE'),
      field('organic', 'BOOLEAN'),
      field('sold', 'TIMESTAMP'),
      field('grapes', 'STRING', many),
      field('scores', 'INT', many),
    ],
    segments: [
      [
        [1, 'Volnay', 'Burgundy', 12, 45.5, true, '2024-01-31 10:15:00', ['pinot'], [90, 92]],
        [2, 'Chablis', 'Burgundy', 6, 20, false, '2024-02-29 23:30:00', ['chardonnay'], [88]],
        [3, 'Brut', 'Champagne', null, 30, false, '2024-03-01 00:00:00', ['pinot', 'chardonnay'], [85, 95, 90]],
      ],
      [
        [4, 'Barolo', 'Piedmont', 6, 60, true, '2024-03-31 01:30:00', ['nebbiolo'], [97]],
        [5, 'Rosé', null, 24, 8.5, null, '2024-12-30 12:00:00', ['grenache', 'pinot'], [80, 82]],
        [6, 'Mâcon', 'Burgundy', 3, null, true, '2025-01-01 00:00:01', ['chardonnay'], [86]],
      ],
    ],
  },
  {
    schemaName: 'regions',
    dimensionFieldSpecs: [field('region', 'STRING'), field('country', 'STRING'), field('founded', 'INT')],
    primaryKeyColumns: ['region'],
    segments: [
      [
        ['Burgundy', 'France', 1936],
        ['Piedmont', 'Italy', 1966],
      ],
      [
        ['Champagne', 'France', 1927],
        ['Rioja', 'Spain', 1991],
      ],
    ],
  },
  {
    schemaName: 'edges',
    dimensionFieldSpecs: [
      field('i', 'INT'),
      field('l', 'LONG'),
      field('f', 'FLOAT'),
      field('exact', 'BIG_DECIMAL'),
      field('raw', 'BYTES'),
      field('doc', 'JSON'),
      field('a.b', 'STRING'),
    ],
    segments: [
      [
        [2147483647, '9007199254740993', 0.1, '12345678901234567890.1', '0aff', '{"k":1}', '7'],
        [-7, '9007199254740992', 2.5, '0.2', '00', '[]', '50%'],
      ],
      [[0, '-1', -1.5, '0.2', '0aff', '[]', 'x']],
    ],
  },
];

export async function createTables(db: Database) {
  const post = async (path, body) => {
    const response = await db.fetch(path, { method: 'POST', body });
    if (!response.ok) throw new Error(await response.text());
  };
  for (const { segments, ...schema } of TABLES) {
    const tableName = schema.schemaName;
    const config = { tableName, tableType: 'OFFLINE', segmentsConfig: { replication: '1' }, tenants: {} };
    await post('/schemas', JSON.stringify({ ...schema, enableColumnBasedNullHandling: true }));
    await post(
      '/tables',
      JSON.stringify({ ...config, isDimTable: 'primaryKeyColumns' in schema, tableIndexConfig: {} }),
    );
    for (const [index, rows] of segments.entries()) {
      const records = rows.map((row) => Object.fromEntries(schema.dimensionFieldSpecs.map((f, i) => [f.name, row[i]])));
      const text = records.map((record) => JSON.stringify(record)).join('\n');
      await db.load(new File([text], `${tableName}-${index}.jsonl`), { table: tableName });
    }
  }
}
