import { afterAll, beforeAll, expect, test } from 'vitest';
import { analyzerFor } from '../../src/functions/search/text/analyzer.ts';
import { randomFrom } from '../exec/support/random.ts';
import {
  JSON_COLUMNS,
  loadTable,
  quoted,
  randomDocument,
  randomFilter,
  randomPath,
  randomSearch,
  randomText,
  recordOf,
  TEXT_COLUMNS,
} from '../search/support.ts';
import { openTestDatabase } from '../support/database.ts';
import { download, segmentNames } from '../v3/write-support.ts';
import { createTable, freshName, pinotRows, untilRowCount, uploadTarball } from './support/cluster.ts';

const QUERIES = 300 * Number(process.env.EFFORT ?? 1);

let db;
beforeAll(async () => void (db = await openTestDatabase()));
afterAll(() => db.close());

/** The tarball has no search index, so the cluster builds its own from the values. */
async function inBoth(stem, columns, values) {
  const table = freshName(stem);
  const { schema, config } = await loadTable(db, table, columns, [values.map((value) => recordOf(columns, value))]);
  await createTable(schema, config);
  for (const name of await segmentNames(db, table)) await uploadTarball(table, await download(db, table, name));
  await untilRowCount(table, values.length);
  return table;
}

/** Also checks that the queries are worth asking: many must find some rows, but not all. */
async function expectSameRows(queries, rowCount, normalize = (rows) => rows) {
  const differences = [];
  let telling = 0;
  for (const [i, sql] of queries.entries()) {
    const enableNullHandling = i % 2 === 0;
    const theirs = await pinotRows(sql, `enableNullHandling=${enableNullHandling}`).then(normalize, String);
    const options = { enableNullHandling, useMultistageEngine: false };
    const ours = await db.query(sql, { options }).then((result) => normalize(result.rows()), String);
    if (JSON.stringify(ours) !== JSON.stringify(theirs))
      differences.push(`${sql}\n ${String(ours)}\n ${String(theirs)}`);
    if (theirs.length > 0 && theirs.length < rowCount) telling++;
  }
  expect(differences.slice(0, 10)).toEqual([]);
  expect(telling).toBeGreaterThan(queries.length / 4);
}

const idsWhere = (table, condition) => `SELECT id FROM ${table} WHERE ${condition} ORDER BY id LIMIT 100000`;

test('JSON_MATCH and jsonExtractIndex agree with Pinot under each setting of the index', async () => {
  const random = randomFrom(1);
  const documents = [...Array.from({ length: 120 }, () => randomDocument(random)), null, '[1,"p"]', '"p"', '{}'];
  const table = await inBoth('json', JSON_COLUMNS, documents);
  const column = () => JSON_COLUMNS[random.below(random.pick([3, JSON_COLUMNS.length]))].name;
  const filters = Array.from({ length: QUERIES }, () => {
    return idsWhere(
      table,
      `${random.pick(['', '', '', 'NOT '])}JSON_MATCH(${column()}, ${quoted(randomFilter(random))})`,
    );
  });
  await expectSameRows(filters, documents.length);

  const extractions = Array.from({ length: QUERIES / 3 }, () => {
    const path = `${randomPath(random)}.${random.pick(['x', 'y'])}`;
    const typed = path.includes('*') ? `'STRING_ARRAY', '["none"]'` : "'STRING', 'none'";
    const filter = random.chance(0.6) ? `, ${quoted(randomFilter(random))}` : '';
    return `SELECT id, jsonExtractIndex(${column()}, '${path}', ${typed}${filter}) FROM ${table} ORDER BY id LIMIT 999`;
  });
  // Pinot repeats a value for each element of the document's other arrays.
  const distinctValues = (rows) =>
    rows
      .map(([id, values]) => [id, ...[...new Set([values].flat().map(String))].sort()])
      .filter((row) => row[1] !== 'none');
  await expectSameRows(extractions, documents.length, distinctValues);
});

test('TEXT_MATCH agrees with Pinot under each setting of the index and each option', async () => {
  const random = randomFrom(2);
  const texts = Array.from({ length: 150 }, () => randomText(random));
  const table = await inBoth('text', TEXT_COLUMNS, texts);
  const column = () => TEXT_COLUMNS[random.below(random.pick([4, TEXT_COLUMNS.length]))].name;
  const queries = Array.from({ length: QUERIES }, () =>
    idsWhere(table, `TEXT_MATCH(${column()}, ${randomSearch(random)})`),
  );
  await expectSameRows(queries, texts.length);
});

test('text is cut into the words that Lucene finds', async () => {
  const random = randomFrom(3);
  const pieces = [
    ...Array.from("abZ12__..'':,;\"-@#  ’·éİΣßяאבع٣한日本のカーｶไท่１👍🏽❤©🇫🇷"),
    ...Array.from('\u0301\u00ad\u200b\u200d\ufe0f'),
    '#\ufe0f\u20e3',
    '1\ufe0f\u20e3',
    '👨\u200d👩',
  ];
  const texts = Array.from({ length: QUERIES / 2 }, () =>
    Array.from({ length: 8 }, () => random.pick(pieces)).join(''),
  );
  texts.push(`${'a'.repeat(254)}.b${'c'.repeat(300)}`, "www.example.com/a_b?x=1,000.5 bob@mail.org U.S.A. it's");
  const table = await inBoth('words', TEXT_COLUMNS.slice(0, 1), texts);
  // A range is not analyzed, so it shows whether Lucene has the very term. The phrase checks the positions.
  const escaped = (term) => term.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const termsOfEach = texts.map((text) => analyzerFor({}).terms(text).filter(Boolean).map(escaped));
  const queries = termsOfEach.flatMap((terms, id) => {
    const found = terms.map((term) => `+[${term} TO ${term}]`).join(' ') || '[* TO *]';
    return [
      idsWhere(table, `TEXT_MATCH(plain, '${found}')`),
      idsWhere(table, `TEXT_MATCH(plain, '"${escaped(texts[id])}"')`),
    ];
  });
  await expectSameRows(queries, texts.length);
});
