import { expect, test } from 'vitest';
import { openTestDatabase } from '../support/database.ts';

const CELLS = [1, 2, null];
const ROWS = CELLS.flatMap((a) => CELLS.flatMap((b) => CELLS.map((c) => [a, b, c])));

function equals(left, right) {
  const cells = left.map((cell, i) => (cell === null || right[i] === null ? null : cell === right[i]));
  return cells.includes(false) ? false : cells.includes(null) ? null : true;
}

test.each([1, 2])(
  'a row IN a subquery follows its nulls, with %i of each column',
  { timeout: 60_000 },
  async (copies) => {
    const db = await openTestDatabase();
    const lines = ROWS.map((row, id) => [id, ...row].join(','));
    await db.load(new File([`id,a,b,c\n${lines.join('\n')}`], 't.csv'), { table: 't' });
    const cells = (table: string) => Array(copies).fill(`${table}.a, ${table}.b, ${table}.c`).join(', ');
    const isIn = (where: string) => `(${cells('x')}) IN (SELECT ${cells('y')} FROM t y WHERE ${where})`;

    const correlated = await db.query(`SELECT ${isIn('y.id = z.id')} FROM t x, t z ORDER BY x.id, z.id`);
    expect(correlated.rows().flat()).toEqual(ROWS.flatMap((left) => ROWS.map((right) => equals(left, right))));

    for (const ids of [[99], [0], [8, 13], [5, 19, 24], [26]]) {
      const result = await db.query(`SELECT ${isIn(`y.id IN (${ids.join(', ')})`)} FROM t x ORDER BY id`);
      const expected = ROWS.map((left) => {
        const tests = ROWS.filter((_, id) => ids.includes(id)).map((right) => equals(left, right));
        return tests.includes(true) ? true : tests.includes(null) ? null : false;
      });
      expect(result.rows().flat()).toEqual(expected);
    }
    await db.close();
  },
);
