import { readFileSync } from 'node:fs';
import { expect, openDatabase, test, watchProblems } from './support.ts';

const bytesOf = (name: string) => [...readFileSync(new URL(`../fixtures/v3/${name}.tar.gz`, import.meta.url))];

test('every codec of a segment that Pinot built loads in a worker, and a cut tarball is refused', async ({
  page,
  site,
}) => {
  const problems = watchProblems(page);
  await page.goto(site.strictApp);
  await openDatabase(page, site.strictApp, { name: 'segments' });
  const { distinct, rowCount, error } = await page.evaluate(async (bytes) => {
    const tarball = new Blob([Uint8Array.from(bytes)]);
    const error = await db.load(tarball.slice(0, -3)).catch(({ message }) => message);
    const { table } = await db.load(tarball);
    const result = await db.query(`SELECT * FROM ${table}`);
    const rows = result.rows();
    const contents = result.columns.map(({ type }, i) => `${type} ${rows.map((row) => String(row[i])).join()}`);
    return { error, rowCount: rows.length, distinct: new Set(contents).size };
  }, bytesOf('codecs'));
  // Columns of one type hold the same values, whatever their codec and version.
  expect({ rowCount, distinct }).toEqual({ rowCount: 23, distinct: 5 });
  expect(error).toMatch(/damaged or cut short/);
  expect(problems).toEqual([]);
});
