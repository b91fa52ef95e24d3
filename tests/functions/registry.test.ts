import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { plain } from '../../src/functions/definition.ts';
import { Library } from '../../src/functions/library.ts';
import { createFunctionRegistry } from '../../src/functions/registry.ts';
import { failureOf, functions, prepare } from '../plan/support.ts';

/** Those of Pinot 1.5.1's @ScalarFunction, TransformFunctionType, AggregationFunctionType and PinotOperatorTable. */
const PINOT_NAMES = readFileSync(new URL('pinot-names.txt', import.meta.url), 'utf8').match(/\S+/g)!;

test("each of Pinot's functions is defined, or is listed as missing", () => {
  expect(PINOT_NAMES.filter((name) => !functions.scalar(name) && !functions.aggregate(name))).toEqual([]);
});

test('a missing function says so when it is called, and where', () => {
  const missing = functions.describe().filter(({ isMissing }) => isMissing);
  expect(missing.map(({ name }) => name)).toEqual(expect.arrayContaining(['groovy', 'distinctCountRawHLL']));
  for (const { name, summary } of missing) {
    const failure = { code: 'NOT_SUPPORTED', message: expect.stringContaining(summary), place: { start: 7 } };
    expect(failureOf(`SELECT ${name}(status, 'x') FROM events`)).toMatchObject(failure);
  }
  expect(failureOf('SELECT percentileRawEst90MV(status) FROM events').code).toBe('NOT_SUPPORTED');
});

test('a query fetches only the functions that it names, and none if they are core', async () => {
  const own = createFunctionRegistry();
  const fetchedBy = async (sql) => (await own.using(() => prepare(sql, { functions: own }))).fetched;
  expect(await fetchedBy('SELECT upper(country), SUM(price) FROM events GROUP BY 1')).toEqual([]);
  expect(own.scalar('urlPath')).toBeUndefined();
  expect(await fetchedBy('SELECT urlPath(country) FROM events')).toEqual(['urlPath']);
  expect(await fetchedBy('SELECT upper(country) FROM events')).toEqual([]);
});

test('a slip is matched against names that were not loaded yet', async () => {
  const own = createFunctionRegistry();
  const bound = own.using(() => prepare('SELECT geoToH4(1, 2, 3)', { functions: own }));
  await expect(bound).rejects.toThrow('Did you mean geoToH3?');
});

test('a library is fetched for the first query that needs it, and again if that failed', async () => {
  const own = createFunctionRegistry();
  const fetchFactor = vi.fn().mockRejectedValueOnce(new Error('offline')).mockResolvedValue(3);
  const library = new Library(fetchFactor);
  await own.register({
    title: 'Mine',
    library,
    scalars: [plain('scaled', 'x INT -> INT', '', (x) => x * library.content)],
  });
  const valueOf = async (sql) =>
    (await own.using(() => prepare(sql, { functions: own }))).result.plan.expressions[0].value;
  expect(await valueOf("SELECT urlPort('//a:1')")).toBe(1);
  expect(fetchFactor).not.toHaveBeenCalled();
  await expect(valueOf('SELECT scaled(2)')).rejects.toMatchObject({ code: 'NETWORK' });
  expect([await valueOf('SELECT scaled(2)'), await valueOf('SELECT scaled(3)')]).toEqual([6, 9]);
  expect(fetchFactor).toHaveBeenCalledTimes(2);
});

test('a function added to one registry is known to it alone, and a name is taken once', async () => {
  const own = createFunctionRegistry();
  const twice = { names: ['twice_over'], signatures: ['x INT -> INT'], summary: '', apply: (x) => 2 * x };
  await own.register({ title: 'Mine', scalars: [twice] });
  expect(prepare('SELECT TWICEOVER(21)', { functions: own }).plan.expressions[0].value).toBe(42);
  expect(createFunctionRegistry().scalar('twiceOver')).toBeUndefined();
  await expect(own.register({ title: 'Again', scalars: [{ ...twice, names: ['SUM'] }] })).rejects.toThrow('already');
});

test.each([
  ['min', 'STRING', [], ['b', '\ud83c', 'a', 'c'], 'a'],
  ['max', 'BYTES', [], [Uint8Array.of(1, 0), Uint8Array.of(2), Uint8Array.of()], Uint8Array.of(2)],
  ['sumPrecision', 'BIG_DECIMAL', [], ['0.1', '0.2', '-0.05'], '0.25'],
  ['distinctSum', 'LONG', [], [2n ** 60n, 1n, 1n], 2n ** 60n + 1n],
  ['mode', 'LONG', ['LONG', 'MAX'], [2n ** 60n, 1n, 1n, 2n ** 60n, 2n ** 61n], 2n ** 60n],
  ['exprMin', 'BYTES', [['BYTES']], [Uint8Array.of(2), Uint8Array.of(1, 0)], Uint8Array.of(1, 0)],
  ['percentile', 'DOUBLE', [50], [10, -Infinity, 9], 9],
  ['kurtosis', 'DOUBLE', [], [6, 1, 2, 5, 3, 4], -1.2],
  ['skewness', 'DOUBLE', [], [0, 0, 0, 4], 2],
])('%s gives one answer wherever its rows are split between workers', (name, type, parameters, values, expected) => {
  const reducer = functions.reducerOf({ kind: 'reduce', name, type, parameters, args: [] });
  const sent = (part) => {
    const bytes = reducer.serialize(part.reduce((state, value) => reducer.add(state, [value]), reducer.start()));
    return reducer.deserialize(Uint8Array.of(0, ...bytes).subarray(1));
  };
  for (let split = 0; split <= values.length; split++) {
    const result = reducer.finish(reducer.merge(sent(values.slice(0, split)), sent(values.slice(split))));
    expect(result).toEqual(type === 'DOUBLE' ? expect.closeTo(expected, 12) : expected);
  }
});
