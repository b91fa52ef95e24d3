// Runs scripts/*.sql on the tables of tables.ts. A case is a `-- title`, the SQL, a line `----`, then either
// `! CODE part of the message`, or an optional `= name TYPE | ...` and one line for each row. Without an ORDER BY the
// rows may come in any order. A script whose name starts with `single-stage` runs under the REST API's dialect.
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { formatHex } from '../../src/base/hex.ts';
import { shortestFloat } from '../../src/base/number-text.ts';
import { formatTimestamp } from '../../src/base/timestamp.ts';
import { openTestDatabase } from '../support/database.ts';
import { createTables } from './tables.ts';

const FOLDER = new URL('scripts/', import.meta.url);
const NOW = Date.UTC(2025, 0, 2);
const SINGLE_STAGE = { useMultistageEngine: false, enableNullHandling: false };

function casesOf(file) {
  return readFileSync(new URL(file, FOLDER), 'utf8')
    .trimEnd()
    .split('\n\n')
    .map((block) => {
      const [title, ...lines] = block.split('\n');
      const rule = lines.indexOf('----');
      if (!title.startsWith('-- ') || rule < 0) throw new Error(`${file} has a malformed case: ${block}`);
      return { title: title.slice(3), sql: lines.slice(0, rule).join('\n'), expected: lines.slice(rule + 1) };
    });
}

function show(value, type) {
  if (value === null) return 'NULL';
  if (Array.isArray(value)) return `[${value.map((item) => show(item, type.replace('_ARRAY', ''))).join(', ')}]`;
  if (type === 'BYTES') return formatHex(value);
  if (type === 'TIMESTAMP') return formatTimestamp(value);
  if (type === 'FLOAT') return String(shortestFloat(value));
  // The order in which doubles are added may move their last digits.
  if (type === 'DOUBLE') return String(Number(value.toPrecision(14)));
  return value === '' ? "''" : String(value);
}

describe.each([1, 2])('on %i workers', (workers) => {
  let db;
  beforeAll(async () => {
    db = await openTestDatabase({ workers, now: () => NOW });
    await createTables(db);
  });
  afterAll(() => db.close());

  describe.each(readdirSync(FOLDER))('%s', (file) => {
    const options = file.startsWith('single-stage') ? SINGLE_STAGE : {};
    test.each(casesOf(file).map((one) => [one.title, one]))('%s', async (_, { sql, expected }) => {
      const [, code, words] = /^! (\w+) (.*)/.exec(expected[0] ?? '') ?? [];
      if (code) {
        const failure = { code, message: expect.stringContaining(words) };
        await expect(db.query(sql, { options })).rejects.toMatchObject(failure);
        return;
      }
      const result = await db.query(sql, { options });
      const header = `= ${result.columns.map(({ name, type }) => `${name} ${type}`).join(' | ')}`;
      const rows = result.rows().map((row) => row.map((value, i) => show(value, result.columns[i].type)).join(' | '));
      const lines = expected[0]?.startsWith('= ') ? [header, ...rows] : rows;
      if (/ORDER BY/.test(sql)) expect(lines).toEqual(expected);
      else expect(lines.toSorted()).toEqual(expected.toSorted());
    });
  });
});
