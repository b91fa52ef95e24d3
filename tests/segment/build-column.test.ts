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

test.each<[string, number, number]>([
  ['below them', -5, 0],
  ['just below them', 99, 0],
  ['among them', 101, 1],
  ['in a gap among them', 103, 2],
  ['above them', 2000, 3],
])('close integers are numbered with a default that lies %s', async (_, defaultNullValue, place) => {
  const values = range(40, (i) => [104, null, 100, 101][i % 4]);
  const config = { tableIndexConfig: { nullHandlingEnabled: true } };
  const loaded = await load(jsonl(values), {
    target: declared([{ name: 'v', dataType: 'INT', defaultNullValue }], { config }),
  });
  expect(loaded.values.v).toEqual(values);
  expect(loaded.segments[0][0].columns[0]).toMatchObject({ cardinality: place === 1 ? 3 : 4, min: 100, max: 104 });
});

test.each([
  [80_000, 80_000],
  [80_001, undefined],
])('%i distinct integers in 100,000 rows are on the right side of the limit', async (distinct, cardinality) => {
  const loaded = await load(jsonl(range(100_000, (i) => (i % distinct) * 7919)));
  expect(loaded.segments[0][0].columns[0].cardinality).toBe(cardinality);
});

test('numbers of every length and sign, with the point in every place, read as JavaScript reads them', async () => {
  const digits = ['1234567890123456', '9'.repeat(15), '1'.padEnd(16, '0'), '2147483648', '2147483647'];
  const wholes = digits.flatMap((all) => range(all.length, (i) => all.slice(0, i + 1)));
  const integers = ['0', ...wholes].flatMap((text) => [text, `-${text}`]);
  const fractions = wholes
    .filter((text) => text.length < 16)
    .flatMap((text) => range(text.length, (at) => `${at % 2 ? '-' : ''}${text.slice(0, at) || 0}.${text.slice(at)}`));
  const column = async (texts) => (await load(`v,w\n${texts.map((text) => `${text},1.5\n`).join('')}`)).values.v;
  expect(await column(integers)).toEqual(integers.map(BigInt));
  const all = [...fractions, ...integers, '-0.0'];
  expect(await column(all)).toEqual(all.map((text) => Number(text) + 0));
});

test.each(['-', '1.', '1.2.3', '1-2', '--1', '01', '-01', '00.5', '1:', '/1', '1 2', '+1'])(
  '%j after a batch of numbers makes their column text',
  async (odd) => {
    const loaded = await load(`i,d\n${'2,2.5\n'.repeat(16_384)}${odd},${odd}\n`);
    expect(loaded.types).toEqual({ i: 'STRING', d: 'STRING' });
    expect(loaded.values.d.at(-1)).toBe(odd);
  },
);
