import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Database } from '../../src/client/database.ts';
import { openTestDatabase } from '../support/database.ts';

const ROWS = 150_000;
let db: Database;

beforeAll(async () => {
  db = await openTestDatabase();
  // Key 0 has all the rows but a hundred, each of which has its own.
  const lines = Array.from({ length: ROWS }, (_, id) => `${id},${id < 100 ? id + 1 : 0}`);
  await db.load(new File([`id,k\n${lines.join('\n')}`], 't.csv'), { table: 't' });
}, 60_000);
afterAll(() => db.close());

const OTHER = 'EXISTS (SELECT 1 FROM t b WHERE b.k = a.k AND b.id <> a.id)';

// Trying all 22 billion pairs would take many minutes.
test.each([
  [OTHER, ROWS - 100],
  [`NOT ${OTHER}`, 100],
  [`id < 7 OR ${OTHER}`, ROWS - 93],
])('a row stops at its first match under %s', { timeout: 60_000 }, async (condition, count) => {
  expect((await db.query(`SELECT COUNT(*) FROM t a WHERE ${condition}`)).rows()).toEqual([[BigInt(count)]]);
});

test('a row finds its one match at any place in a long list', { timeout: 60_000 }, async () => {
  const sum = 'SELECT 1 FROM t b WHERE b.k = a.k AND b.id < 1100 AND a.id + b.id = 1300';
  const result = await db.query(`SELECT COUNT(*), MIN(id), MAX(id) FROM t a WHERE id < 1400 AND EXISTS (${sum})`);
  expect(result.rows()[0].map(Number)).toEqual([1000, 201, 1200]);
});

test('NOT IN over two columns finds a row with a null by its other column', { timeout: 60_000 }, async () => {
  const pairs = 'SELECT CASE WHEN id % 3 > 0 THEN id END AS v, id FROM t';
  const sql = `SELECT COUNT(*) FROM (${pairs}) WHERE (v, id) NOT IN (${pairs} WHERE id % 2 = 0)`;
  expect((await db.query(sql)).rows()).toEqual([[BigInt(ROWS / 2)]]);
});
