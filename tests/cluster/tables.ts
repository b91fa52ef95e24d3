import { expect } from 'vitest';
import { stringify } from 'yaml';
import { stringifyJson } from '../../src/base/json.ts';
import type { Database } from '../../src/client/database.ts';

export const plainConfig = (tableName: string, changes = {}) => ({
  tableName,
  tableType: 'OFFLINE',
  segmentsConfig: { replication: '1' },
  tenants: {},
  tableIndexConfig: {},
  metadata: {},
  ...changes,
});
export const plainSchema = (schemaName: string, changes = {}) => ({
  schemaName,
  dimensionFieldSpecs: [
    { name: 'city', dataType: 'STRING' },
    { name: 'visits', dataType: 'INT' },
  ],
  ...changes,
});
export const REFRESH = {
  ingestionConfig: { batchIngestionConfig: { segmentIngestionType: 'REFRESH', consistentDataPush: true } },
};

async function send(db: Database, method: string, path: string, body: object): Promise<void> {
  const response = await db.fetch(path, { method, body: stringifyJson(body) });
  expect(response.status, await response.text()).toBe(200);
}

/** Makes a table of cities and visits. */
export async function defineTable(db: Database, name: string, config = {}, schema = {}): Promise<void> {
  await send(db, 'POST', '/schemas', plainSchema(name, schema));
  await send(db, 'POST', '/tables', plainConfig(name, config));
}

export const csv = (...cities: string[]) => `city,visits\n${cities.map((city) => `${city},1\n`).join('')}`;
/** A file, and so a segment, for each city. */
export const cityFiles = (...cities: string[]) => cities.map((city) => new File([csv(city)], `${city}.csv`));

/** Writes the files, and runs a job over /in. Its segments are named by their files' order alone. */
export async function runJob(db: Database, tableName: string, files: Record<string, string>, changes = {}) {
  for (const [path, text] of Object.entries(files)) await db.files.write(path, text);
  const spec = {
    jobType: 'SegmentCreationAndTarPush',
    inputDirURI: 'file:///in',
    outputDirURI: 'file:///out',
    overwriteOutput: true,
    recordReaderSpec: { dataFormat: 'csv' },
    tableSpec: { tableName },
    pinotClusterSpecs: [{ controllerURI: 'http://localhost:9000' }],
    ...changes,
  };
  await db.files.write('/job.yml', stringify(spec));
  return db.shell('pinot-admin.sh LaunchDataIngestionJob -jobSpecFile /job.yml');
}
