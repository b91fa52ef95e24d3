import { expect, test } from 'vitest';
import { namingProblems, segmentNamer } from '../../src/engine/jobs/segment-namer.ts';
import { CSV, openSales } from '../rest/fixtures.ts';

const CONFIG: any = { tableName: 't_OFFLINE', segmentsConfig: {} };
const nameOf = async (type, configs, path = '/in/2024/day.1.csv') =>
  (await segmentNamer('t_OFFLINE', { schemaName: 't' }, CONFIG, { type, configs }))([], { path, sequence: 3 });
const fromFile = (pattern, template) => ({ 'file.path.pattern': pattern, 'segment.name.template': template });

test.each([
  ['fixed', { 'segment.name': 'only' }, 'only'],
  ['inputFile', fromFile('.+/(\\d+)/(x)?(.+)\\.csv', '${filePathPattern:\\3}_${filePathPattern:\\2}'), 'day.1_'],
  ['inputFile', fromFile('/in|/in/(\\d+).*', 'y\\${filePathPattern:\\\\1}'), 'y2024'],
  ['inputFile', fromFile('day', 'unused'), 'in_2024_day_1_csv'],
  ['simple', { 'append.uuid.to.segment.name': 'true' }, expect.stringMatching(/^t_OFFLINE_3_\w{8}(-\w{4}){3}-\w{12}$/)],
])('%s with %j', async (type, configs, name) => {
  expect([...namingProblems({ type, configs })]).toEqual([]);
  expect(await nameOf(type, configs)).toEqual(name);
});

test.each([
  ['fixed', { 'segment.name': 'a/b' }, /has the character \//],
  ['inputFile', { 'file.path.pattern': '.*' }, /need the option segment.name.template/],
  ['inputFile', fromFile('(', 'x'), /is not valid/],
  ['uploadedRealtime', {}, /not supported/],
])('%s with %j is refused', (type, configs, cause) => {
  expect([...namingProblems({ type, configs })][0].message).toMatch(cause);
});

test('a template that gives a path is refused', async () => {
  await expect(nameOf('inputFile', fromFile('(.*)', '${filePathPattern:\\1}'))).rejects.toThrow(/has the character \//);
});

test('an upload under a fixed name replaces the one before', async () => {
  const { db, segments } = await openSales();
  const batchConfigMapStr = JSON.stringify({
    inputFormat: 'csv',
    'segmentNameGenerator.type': 'fixed',
    'segmentNameGenerator.configs.segment.name': 'only',
  });
  const path = `/ingestFromFile?${new URLSearchParams({ tableNameWithType: 'sales_OFFLINE', batchConfigMapStr })}`;
  for (const body of [CSV, CSV]) expect((await db.fetch(path, { method: 'POST', body })).status).toBe(200);
  expect(await segments()).toEqual(['only']);
});

test('a file.path.pattern cannot backtrack without end', async () => {
  expect(await nameOf('inputFile', fromFile('/(a+)+b', 'x'), `/${'a'.repeat(100)}`)).toBe('a'.repeat(100));
});
