import { expect, test } from 'vitest';
import { CSV, HEADER, openSales } from './fixtures.ts';

test('the defaults are those of the single-stage engine, and options switch them', async () => {
  const { must, ingest } = await openSales();
  await ingest(HEADER + 'Lyon,1,19814\n'.repeat(12));
  const all = await must('GET', '/sql?sql=SELECT * FROM sales');
  expect(all).toMatchObject({ exceptions: [], totalDocs: 12, numRowsResultSet: 10 });
  expect(all.numServersResponded).toBeGreaterThanOrEqual(all.numServersQueried);
  expect(all.resultTable.dataSchema.columnNames).toEqual(['amount', 'city', 'epochDay']);

  const sum = async (path, queryOptions) =>
    (await must('POST', path, { sql: 'SELECT SUM(amount) FROM sales', queryOptions })).resultTable;
  const typed = (name, type) => ({ dataSchema: { columnNames: [name], columnDataTypes: [type] }, rows: [[12]] });
  expect(await sum('/query/sql')).toEqual(typed('sum(amount)', 'DOUBLE'));
  expect(await sum('/sql', 'timeoutMs=9000; useMultistageEngine=true')).toEqual(typed('EXPR$0', 'LONG'));
  expect(await sum('/query')).toEqual(typed('EXPR$0', 'LONG'));
});

test('values are printed as Pinot prints them', async () => {
  const columns = [
    ['LONG', '9007199254740993', '9007199254740993'],
    ['FLOAT', '80190.12', '80190.12'],
    ['DOUBLE', '1711929600000', '1.7119296E12'],
    ['DOUBLE', 'null', '"-Infinity"'],
    ['BIG_DECIMAL', '"1.25"', '"1.25"'],
    ['BOOLEAN', 'true', 'true'],
    ['TIMESTAMP', '1711929600000', '"2024-04-01 00:00:00.0"'],
    ['STRING', '"a\\"\\n"', '"a\\"\\n"'],
    ['BYTES', '"00FF"', '"00ff"'],
    ['INT', '[1,2]', '[1,2]'],
  ];
  const dimensionFieldSpecs = columns.map(([dataType, written], i) => ({
    name: `c${i}`,
    dataType,
    singleValueField: written[0] !== '[',
  }));
  const { db, ingest } = await openSales(
    { dimensionFieldSpecs, metricFieldSpecs: [], dateTimeFieldSpecs: [] },
    { segmentsConfig: { replication: 1 } },
  );
  await ingest(`{${columns.map(([, written], i) => `"c${i}":${written}`).join()}}`, { inputFormat: 'json' });
  const text = await (await db.fetch('/sql?sql=SELECT * FROM sales')).text();
  expect(text).toContain(`"rows":[[${columns.map(([, , printed]) => printed).join()}]]`);
});

test('a result with no rows still has its columns', async () => {
  const { must, ingest } = await openSales();
  await ingest(CSV);
  const { resultTable } = await must('POST', '/sql', { sql: 'SELECT city FROM sales WHERE amount > 9' });
  expect(resultTable).toEqual({ dataSchema: { columnNames: ['city'], columnDataTypes: ['STRING'] }, rows: [] });
});

test.each([
  ['SELEC 1', 150, 400],
  ['SELECT * FROM nowhere', 190, 404],
  ['SELECT nothing FROM sales', 710, 400],
])('%s fails with code %i, in a 200 unless the broker is asked for statuses', async (sql, errorCode, status) => {
  const { db, call } = await openSales();
  expect(await call('POST', '/sql', { sql })).toMatchObject({ status: 200, body: { exceptions: [{ errorCode }] } });
  const headers = { 'Pinot-Use-Http-Status-For-Errors': 'true' };
  const response = await db.fetch('/query/sql', { method: 'POST', body: JSON.stringify({ sql }), headers });
  expect([response.status, response.headers.get('X-Pinot-Error-Code')]).toEqual([status, String(errorCode)]);
});

test('a body with no query is code 100 on the controller, and a 500 on the broker', async () => {
  const { call } = await openSales();
  expect((await call('POST', '/sql', 'SELECT 1')).body.exceptions).toMatchObject([{ errorCode: 100 }]);
  expect((await call('POST', '/query/sql', {})).status).toBe(500);
});
