import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseHex } from '../../src/base/hex.ts';
import { stringifyJson } from '../../src/base/json.ts';
import { parseTimestamp } from '../../src/base/timestamp.ts';
import { openTestDatabase } from '../support/database.ts';
import { defineTable, download, segmentNames } from '../v3/write-support.ts';
import { controllerJson, createTable, freshName, pinotRows, untilRowCount, uploadTarball } from './support/cluster.ts';
import { jsonLines, randomTable } from './support/random-table.ts';

const SEEDS = Array.from({ length: 12 * Number(process.env.EFFORT ?? 1) }, (_, seed) => seed);
const WITH_NULLS = 'enableNullHandling=true';

let db;
beforeAll(async () => void (db = await openTestDatabase()));
afterAll(() => db.close());

/** Gives the cluster the table's definitions, and each segment as the tab's REST API downloads it. */
async function send(table, schema, config) {
  await createTable(schema, config);
  for (const name of await segmentNames(db, table)) await uploadTarball(table, await download(db, table, name));
  await untilRowCount(table, Number((await db.query(`SELECT COUNT(*) FROM ${table}`)).rows()[0][0]));
}

async function loadAndSend(table, schema, config, ...files) {
  await defineTable(db, schema, config);
  for (const [i, text] of files.entries()) await db.load(new File([text], `${i}.jsonl`), { table });
  await send(table, schema, config);
}

const configOf = (table, tableIndexConfig = {}, rest = {}) => ({
  tableName: table,
  tableType: 'OFFLINE',
  segmentsConfig: { replication: '1' },
  tenants: {},
  tableIndexConfig,
  metadata: {},
  ...rest,
});
const linesOf = (records) => records.map((record) => stringifyJson(record)).join('\n');
const fieldsOf = (types) =>
  Object.entries<string>(types).map(([name, type]) => ({
    name,
    dataType: type.replace('[]', ''),
    singleValueField: !type.endsWith('[]'),
  }));

/** A value of Pinot's JSON, as `rows()` would give it. */
function fromPinot(value, type) {
  if (value === null) return null;
  if (Array.isArray(value)) return value.map((element) => fromPinot(element, type));
  const read = { LONG: BigInt, DOUBLE: Number, FLOAT: Math.fround, TIMESTAMP: parseTimestamp, BYTES: parseHex };
  return read[type]?.(value) ?? value;
}

async function everyRow(table, columns, options = WITH_NULLS) {
  const sql = `SELECT ${columns.map(({ name }) => `"${name}"`).join()} FROM ${table} LIMIT 1000000`;
  const rows = await pinotRows(sql, options);
  return rows.map((row) => row.map((value, i) => fromPinot(value, columns[i].type))).sort((a, b) => a[0] - b[0]);
}

function literal(value, type) {
  if (type === 'BYTES') return `'${Buffer.from(value).toString('hex')}'`;
  return `'${String(value).replaceAll("'", "''")}'`;
}

test.concurrent.each(SEEDS)('every row of random table %i reads back equal from Pinot', async (seed) => {
  const table = freshName(`random${seed}`);
  const { schema, config, columns, rows } = randomTable(seed, table);
  const halves = [rows.slice(0, (rows.length + 1) >> 1), rows.slice((rows.length + 1) >> 1)];
  const files = halves.filter((half) => half.length > 0).map((half) => jsonLines({ columns, rows: half }));
  await loadAndSend(table, schema, config, ...files);
  expect(await everyRow(table, columns)).toEqual(rows);

  // Selecting only indexes a dictionary. A filter searches it, after pruning by the bounds.
  for (const [i, { name, type, isList }] of columns.entries()) {
    const wanted = rows.map((row) => [row[i]].flat()[0]).findLast((value) => value !== null);
    if (wanted === undefined || type === 'JSON') continue;
    const holds = (row) => [row[i]].flat().some((one) => one !== null && String(one) === String(wanted));
    const test = `"${name}" = ${literal(wanted, type)}${isList ? ` AND "${name}" IS NOT NULL` : ''}`;
    const found = await pinotRows(`SELECT id FROM ${table} WHERE ${test} ORDER BY id LIMIT 10000`, WITH_NULLS);
    expect(found.flat(), `${type} ${test}`).toEqual(rows.filter(holds).map(([id]) => id));
  }
});

test.concurrent('filters are answered rightly through inverted, range, bloom and JSON indexes', async () => {
  const table = freshName('indexed');
  const types = { id: 'INT', city: 'STRING', tags: 'STRING[]', n: 'INT', raw: 'LONG', x: 'DOUBLE', doc: 'JSON' };
  const schema = {
    schemaName: table,
    enableColumnBasedNullHandling: true,
    dimensionFieldSpecs: fieldsOf({ ...types, key: 'STRING', serial: 'LONG' }),
  };
  const config = configOf(table, {
    invertedIndexColumns: ['city', 'tags', 'serial'],
    rangeIndexColumns: ['n', 'raw', 'x', 'serial'],
    bloomFilterColumns: ['key', 'city', 'serial'],
    jsonIndexColumns: ['doc'],
    noDictionaryColumns: ['raw', 'x', 'key', 'doc'],
  });
  const cities = ['Lyon', 'Beaune, FR', '🍷', '\uE000', 'é', null];
  // Enough rows for two Roaring containers, and for `serial` to be stored here with no dictionary.
  const records = Array.from({ length: 70_000 }, (_, id) => ({
    id,
    city: cities[id % 6],
    tags: [`t${id % 7}`, `u${id % 11}`].slice(0, 1 + (id % 2)),
    n: id % 100 === 0 ? null : ((id * 37) % 1000) - 500,
    raw: id % 9 === 0 ? null : (id * 7919) % 10_007,
    x: (id % 801) / 8,
    doc: JSON.stringify({ grape: `g${id % 13}`, years: [2000 + (id % 5)] }),
    key: `k${(id * 31) % 5000}`,
    serial: ((id * 7919) % 70_001) * 1000,
  }));
  await loadAndSend(table, schema, config, linesOf(records.slice(0, 69_000)), linesOf(records.slice(69_000)));

  const filters: [string, RegExp | undefined, (record) => boolean][] = [
    ["city = '🍷'", /INVERTED/, ({ city }) => city === '🍷'],
    ["city IN ('\uE000', 'Beaune, FR')", /INVERTED/, ({ city }) => city === '\uE000' || city === 'Beaune, FR'],
    ["tags = 'u3'", /INVERTED/, ({ tags }) => tags.includes('u3')],
    ['serial = 7919000', /INVERTED/, ({ serial }) => serial === 7_919_000],
    ['serial > 69000000', /RANGE/, ({ serial }) => serial > 69e6],
    ['n BETWEEN -20 AND 33', /RANGE/, ({ n }) => n !== null && n >= -20 && n <= 33],
    ['raw < 500', /RANGE/, ({ raw }) => raw !== null && raw < 500],
    ['x >= 99.125', /RANGE/, ({ x }) => x >= 99.125],
    [`JSON_MATCH(doc, '"$.grape" = ''g4''')`, /JSON/, ({ id }) => id % 13 === 4],
    [`JSON_MATCH(doc, '"$.years[*]" = 2003')`, /JSON/, ({ id }) => id % 5 === 3],
    ["key = 'k4999'", undefined, ({ key }) => key === 'k4999'],
    ['city IS NULL', undefined, ({ city }) => city === null],
    ['n IS NULL', undefined, ({ n }) => n === null],
  ];
  for (const [filter, index, holds] of filters) {
    const sql = `SELECT COUNT(*), SUM(id) FROM ${table} WHERE ${filter}`;
    const ids = records.filter(holds).map(({ id }) => id);
    expect(await pinotRows(sql, WITH_NULLS), filter).toEqual([[ids.length, ids.reduce((a, b) => a + b)]]);
    const plan = index && (await pinotRows(`EXPLAIN PLAN FOR ${sql}`)).join();
    expect(!index || new RegExp(`FILTER_${index.source}_INDEX`).test(plan), `${filter}: ${plan}`).toBe(true);
  }
  // The key lies within the bounds, so only a bloom filter can rule it out.
  const absent = await controllerJson('/sql', 'POST', { sql: `SELECT id FROM ${table} WHERE key = 'k25x'` });
  expect(absent.numSegmentsPrunedByValue).toBe(2);
});

test.concurrent('a cluster prunes by our partitions and time ranges, and loses no row', async () => {
  const table = freshName('parts');
  const columns = [
    ['LONG', 'Modulo'],
    ['STRING', 'Murmur'],
    ['STRING', 'Murmur3', { seed: '7' }],
    ['STRING', 'HashCode'],
    ['STRING', 'ByteArray'],
    ['DOUBLE', 'Murmur'],
    ['STRING', 'BoundedColumnValue', { columnValues: 'É1,x,ÉÉÉÉ4', columnValuesDelimiter: ',' }],
  ] as const;
  const schema = {
    schemaName: table,
    dimensionFieldSpecs: columns.map(([dataType], i) => ({ name: `p${i}`, dataType })),
    dateTimeFieldSpecs: [{ name: 'day', dataType: 'INT', format: '1:DAYS:EPOCH', granularity: '1:DAYS' }],
  };
  const partitions = columns.map(([, functionName, functionConfig], i) => [
    `p${i}`,
    { functionName, functionConfig, numPartitions: functionName.startsWith('Bounded') ? 4 : 101 },
  ]);
  const config = configOf(
    table,
    { segmentPartitionConfig: { columnPartitionMap: Object.fromEntries(partitions) } },
    { segmentsConfig: { replication: '1', timeColumnName: 'day' }, routing: { segmentPrunerTypes: ['time'] } },
  );
  const valueOf = (type, n) => (type === 'STRING' ? `${'é'.repeat(n)}${n}` : type === 'LONG' ? 50 - 30 * n : n + 0.25);
  const recordOf = (n) => ({
    day: 19_800 + n,
    ...Object.fromEntries(columns.map(([t], i) => [`p${i}`, valueOf(t, n)])),
  });
  // The second segment's values lie within the first's bounds, so only partitions can rule the first out.
  await loadAndSend(table, schema, config, linesOf([0, 1, 3, 4].map(recordOf)), linesOf([recordOf(2)]));

  for (const [i, [type]] of columns.entries()) {
    for (const n of [0, 1, 2, 3, 4]) {
      const sql = `SELECT "day" FROM ${table} WHERE p${i} = '${valueOf(type, n)}'`;
      const reply = await controllerJson('/sql', 'POST', { sql });
      expect(reply.resultTable.rows, sql).toEqual([[19_800 + n]]);
      // The last function puts every unlisted value in one partition.
      expect(reply.numSegmentsProcessed, sql).toBe(i === 6 && n === 2 ? 2 : 1);
    }
  }
  const [first] = await segmentNames(db, table);
  expect(await controllerJson(`/segments/${table}/${first}/metadata`)).toMatchObject({
    'segment.start.time': String(19_800 * 86_400_000),
    'segment.end.time': String(19_804 * 86_400_000),
  });
});

test.concurrent('an inferred table keeps its values, NaN and NUL too, though its segments lack columns', async () => {
  const table = freshName('inferred');
  const csvs = ['0,1,NaN,\n1,,2.5,\n', '2,9007199254740993,7,z\n'];
  await db.load(
    csvs.map((csv, i) => new File([`id,n,x,note\n${csv}`], `${i}.csv`)),
    { table },
  );
  const schema = await (await db.fetch(`/schemas/${table}`)).json();
  schema.dimensionFieldSpecs.push({ name: 'later', dataType: 'STRING', singleValueField: false });
  expect((await db.fetch(`/schemas/${table}`, { method: 'PUT', body: JSON.stringify(schema) })).status).toBe(200);
  await db.load(new File(['{"id":3,"n":5,"note":"a\\u0000b","later":["p","q"]}'], 'b.jsonl'), { table });
  await send(table, schema, configOf(table));

  const columns = Object.entries({ id: 'INT', n: 'LONG', x: 'DOUBLE', note: 'STRING', later: 'STRING' });
  const here = await db.query(`SELECT id, n, x, note, later FROM ${table} ORDER BY id`);
  const there = await everyRow(
    table,
    columns.map(([name, type]) => ({ name, type })),
  );
  expect(there).toEqual(here.rows());
  expect(there.map((row) => row[2])).toEqual([NaN, 2.5, 7, null]);
});

test.concurrent('a server can give our raw columns a dictionary, and take it from the others', async () => {
  const table = freshName('recoded');
  const { schema, config, columns, rows } = randomTable(7, table, 1200);
  await defineTable(db, schema, config);
  await db.load(new File([jsonLines({ columns, rows })], 'rows.jsonl'), { table });
  const noDictionaryColumns = columns.filter(({ isRaw }) => !isRaw).map(({ name }) => name);
  await send(table, schema, configOf(table, { noDictionaryColumns }));
  expect(await everyRow(table, columns)).toEqual(rows);
});
