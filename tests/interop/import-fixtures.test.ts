import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTestDatabase } from '../support/database.ts';
import { fixture, fixtureUrl, OTHERS, READABLE } from '../v3/read-cases.ts';
import { buildWithOldPinot, buildWithPinot } from './import-support.ts';

test.runIf(process.env.WRITE_FIXTURES)('has Pinot build the tarballs of the unit tests again', async () => {
  const { old, ...current } = { ...READABLE, ...OTHERS };
  const tarballs = await buildWithPinot(Object.values(current));
  Object.keys(current).forEach((name, i) => writeFileSync(fixtureUrl(name), tarballs[i]));
  writeFileSync(fixtureUrl('old'), await buildWithOldPinot(old));

  const db = await openTestDatabase();
  expect(await db.load(fixture('old'))).toMatchObject({ rowsStored: old.rows.length });
  await db.close();
});
