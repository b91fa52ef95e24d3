import { beforeAll, expect, test } from 'vitest';
import { fieldSpecs, tableColumns } from '../../src/model/columns.ts';
import { randomFrom } from '../exec/support/random.ts';
import { openTestDatabase } from '../support/database.ts';
import { CODECS, rawConfig, type SegmentCase } from '../v3/read-cases.ts';
import { checkedColumns, rowsOf } from '../v3/read-support.ts';
import { buildWithPinot } from './import-support.ts';
import { randomTable, type RandomColumn } from './support/random-table.ts';

const SEEDS = Array.from({ length: 40 * Number(process.env.EFFORT ?? 1) }, (_, seed) => seed);
/** Enough for several Roaring containers, 17-bit ids and many chunks. */
const LARGE_ROW_COUNT = 70_000;

/** A random table, with a random one of Pinot's encodings for each column, and indexes that a reader must step over. */
function randomCase(seed: number): SegmentCase {
  const { schema, config, columns, rows } = randomTable(seed, `t${seed}`, seed === 7 ? LARGE_ROW_COUNT : undefined);
  const { pick, chance } = randomFrom(-seed - 2);
  const coded = (odds: number, fits: (column: RandomColumn) => boolean) =>
    columns.filter((column) => !column.isRaw && fits(column) && chance(odds)).map(({ name }) => name);
  const raw = ({ name, type, isList }: RandomColumn) => {
    const isInteger = !isList && (type === 'INT' || type === 'LONG');
    const codec = pick(isInteger ? [...CODECS, 'DELTA', 'DELTADELTA'] : CODECS);
    const sizes = { targetDocsPerChunk: pick([1, 7, 1000]), targetMaxChunkSize: pick(['4K', '1M']) };
    return rawConfig(name, codec, pick([2, 3, 4, 5]), sizes);
  };
  config.fieldConfigList = [
    ...columns.filter(({ isRaw }) => isRaw && chance(0.8)).map(raw),
    ...coded(0.4, ({ isList }) => isList).map((name) => ({ name, compressionCodec: 'MV_ENTRY_DICT' })),
  ];
  const configured = new Set(config.fieldConfigList.map(({ name }: RandomColumn) => name));
  Object.assign(config.tableIndexConfig, {
    noDictionaryColumns: config.tableIndexConfig.noDictionaryColumns.filter((name: string) => !configured.has(name)),
    varLengthDictionaryColumns: coded(0.5, ({ type }) => type === 'STRING' || type === 'BYTES'),
    invertedIndexColumns: coded(0.3, () => true),
    rangeIndexColumns: coded(0.2, ({ isList }) => !isList),
    bloomFilterColumns: coded(0.3, ({ type }) => type === 'STRING'),
  });
  const places = fieldSpecs(schema).map(({ name }) => columns.findIndex((column) => column.name === name));
  return { schema, config, rows: rows.map((row) => places.map((place) => row[place])) };
}

const cases = SEEDS.map(randomCase);
let tarballs: Buffer<ArrayBuffer>[];

beforeAll(async () => {
  tarballs = await buildWithPinot(cases);
});

test.each(SEEDS)('reads every row of a segment that Pinot built, with seed %i', async (seed) => {
  const { schema, config, rows } = cases[seed];
  const tarball = new Blob([tarballs[seed]]);
  const db = await openTestDatabase({ workers: 1 });
  const { table, segments } = await db.load(tarball);
  expect([table, segments]).toEqual([schema.schemaName, [schema.schemaName]]);
  expect(await rowsOf(db, table, schema)).toEqual(rows);

  const meanings = (one: typeof schema) =>
    Object.fromEntries(tableColumns(one, config as any).map((c) => [c.name, [c.type, c.role, c.defaultValue]]));
  expect(meanings(await (await db.fetch(`/schemas/${table}`)).json())).toEqual(meanings(schema));
  expect((await checkedColumns(tarball)).size).toBe(rows[0].length);
  await db.close();
});
