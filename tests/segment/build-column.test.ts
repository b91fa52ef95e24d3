import fc from 'fast-check';
import { expect, test } from 'vitest';
import { declared, load } from '../ingest/harness.ts';

// The harness checks order, bounds, nulls and id width of every column that it reads back.

const jsonl = (values) => values.map((v) => `${JSON.stringify({ v })}\n`).join('');
const range = (length, valueOf) => Array.from({ length }, (_, i) => valueOf(i));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

const tricky = fc.constantFrom('a', 'b', '\0', 'é', '\ud7ff', '\ue000', '\uffff', '😀', '\ufeff', 'common prefix ');
const decimal = fc.tuple(fc.bigInt(-(10n ** 22n), 10n ** 22n), fc.stringMatching(/^(\.[0-9]{0,12}[1-9])?$/));

test.each<[string, fc.Arbitrary<any>, ((value) => string)?]>([
  ['INT', fc.integer()],
  ['LONG', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
  ['FLOAT', fc.float({ noNaN: true }).map((n) => n + 0)],
  ['DOUBLE', fc.double({ noNaN: true }).map((n) => n + 0)],
  ['BOOLEAN', fc.boolean()],
  ['TIMESTAMP', fc.integer({ min: -8e15, max: 8e15 })],
  ['BIG_DECIMAL', decimal.map((parts) => parts.join(''))],
  ['STRING', fc.string({ unit: tricky })],
  ['BYTES', fc.uint8Array(), hex],
])('%s comes back as it went in', async (dataType, value, spell = String) => {
  const column = fc.array(fc.option(value), { minLength: 1, maxLength: 400, size: 'max' });
  const property = fc.asyncProperty(column, fc.boolean(), async (values, isRaw) => {
    const config = { tableIndexConfig: { nullHandlingEnabled: true, noDictionaryColumns: isRaw ? ['v'] : [] } };
    const target = declared([{ name: 'v', dataType }], { config });
    const loaded = await load(jsonl(values.map((one) => (one === null ? null : spell(one)))), { target });
    expect(loaded.values.v).toEqual(values);
    expect(loaded.segments[0][0].columns[0].cardinality === undefined).toBe(isRaw);
  });
  await fc.assert(property, { seed: 4, numRuns: 20 });
});

test.each<[string, any[], number | undefined]>([
  ['256 values', range(600, (i) => i % 256), 256],
  ['257 values', range(600, (i) => `v${i % 257}`), 257],
  ['65,536 doubles', range(65_536, (i) => 0.5 - i), 65_536],
  ['more doubles', range(140_000, (i) => (i % 65_537) + 0.5), undefined],
  ['many integers that repeat', range(100_000, (i) => ((i % 70_000) * 7919) % 1_000_003), 70_000],
  ['many strings that repeat', range(100_000, (i) => `https://a.example/${i % 70_000}`), 70_000],
  ['nearly unique integers', range(70_000, (i) => (i * 7919) % 1_000_003), undefined],
  ['nearly unique strings', range(70_000, (i) => (i % 100 ? `id-${i}` : null)), undefined],
])('the dictionary of %s', async (_, values, cardinality) => {
  const loaded = await load(jsonl(values));
  expect(loaded.segments[0][0].columns[0].cardinality).toBe(cardinality);
  expect(loaded.values.v).toEqual(values);
});

test('very long values sort, and give no bounds', async () => {
  const values = ['c', 'a', 'b'].map((last) => 'x'.repeat(1_000_000) + last);
  const loaded = await load(jsonl(values));
  expect(loaded.values.v).toEqual(values);
  expect(loaded.segments[0][0].columns[0]).toMatchObject({ min: undefined, max: undefined });
});
