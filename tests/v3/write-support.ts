import { stringifyJson } from '../../src/base/json.ts';
import type { Database } from '../../src/client/database.ts';

async function call(db: Database, path: string, init?: RequestInit): Promise<Response> {
  const response = await db.fetch(path, init);
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
  return response;
}

export async function defineTable(db: Database, schema: object, config: object): Promise<void> {
  await call(db, '/schemas', { method: 'POST', body: stringifyJson(schema) });
  await call(db, '/tables', { method: 'POST', body: stringifyJson(config) });
}

export async function segmentNames(db: Database, table: string): Promise<string[]> {
  return (await (await call(db, `/segments/${table}`)).json())[0].OFFLINE;
}

export async function download(db: Database, table: string, segment: string): Promise<Blob> {
  return (await call(db, `/segments/${table}/${encodeURIComponent(segment)}`)).blob();
}
