import { onTestFinished } from 'vitest';
import { parseJson, stringifyJson } from '../../src/base/json.ts';
import { openTestDatabase } from '../support/database.ts';

export const SCHEMA = {
  schemaName: 'sales',
  dimensionFieldSpecs: [{ name: 'city', dataType: 'STRING' }],
  metricFieldSpecs: [{ name: 'amount', dataType: 'INT' }],
  dateTimeFieldSpecs: [{ name: 'epochDay', dataType: 'INT', format: '1:DAYS:EPOCH', granularity: '1:DAYS' }],
};
export const CONFIG = {
  tableName: 'sales',
  tableType: 'OFFLINE',
  segmentsConfig: { timeColumnName: 'epochDay', replication: '1' },
  tenants: {},
  tableIndexConfig: {},
};
export const HEADER = 'city,amount,epochDay\n';
export const CSV = `${HEADER}Lyon,3,19814\nDijon,4,19816\n`;

/** An empty database that closes with the test, and short ways to call it. */
export async function openEmpty() {
  const db = await openTestDatabase();
  onTestFinished(() => db.close());

  const call = async (method, path, sent?) => {
    const isPlain = sent?.constructor === Object;
    const response = await db.fetch(path, { method, body: isPlain ? stringifyJson(sent) : sent });
    return { status: response.status, body: parseJson(await response.text()) };
  };
  const must = async (method, path, sent?) => {
    const { status, body } = await call(method, path, sent);
    if (status !== 200) throw new Error(`${method} ${path}: ${status} ${body.error}`);
    return body;
  };
  const ingest = (text, settings = {}) => {
    const form = new FormData();
    form.append('file', new Blob([text]), 'upload.txt');
    const batchConfigMapStr = JSON.stringify({ inputFormat: 'csv', ...settings });
    const query = new URLSearchParams({ tableNameWithType: 'sales_OFFLINE', batchConfigMapStr });
    return call('POST', `/ingestFromFile?${query}`, form);
  };
  const rows = async (sql) => (await db.query(sql)).rows();
  return {
    db,
    call,
    must,
    ingest,
    rows,
    cities: async () => (await rows('SELECT city FROM sales ORDER BY city')).flat(),
    segments: async () => (await must('GET', '/segments/sales'))[0].OFFLINE,
  };
}

/** A database with the table `sales`, which has no rows. */
export async function openSales(schemaChanges = {}, configChanges = {}) {
  const opened = await openEmpty();
  await opened.must('POST', '/schemas', { ...SCHEMA, ...schemaChanges });
  await opened.must('POST', '/tables', { ...CONFIG, ...configChanges });
  return opened;
}
