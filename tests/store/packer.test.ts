import { describe, expect, test } from 'vitest';
import type { SqlType } from '../../src/base/types.ts';
import { MemoryBackend } from '../../src/store/memory-backend.ts';
import { SegmentStore } from '../../src/store/segment-store.ts';
import { BUFFER_ROLES, ID_ARRAYS, type Column, type FixedArray } from '../../src/vector/column.ts';
import { columnFromValues } from '../../src/vector/values.ts';

let state = 1;
const below = (limit: number) => (state = (state * 48_271) % 2_147_483_647) % limit;
const bits = (count: number) =>
  BigInt.asUintN(count, (BigInt(below(2 ** 22)) << 44n) | (BigInt(below(2 ** 22)) << 22n) | BigInt(below(2 ** 22)));
const upTo = (most: number) => Array.from({ length: most + 1 }, (_, i) => i);

const store = new SegmentStore(new MemoryBackend());
const bytesOf = (array?: ArrayBufferView) => array && Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const plain = (type: SqlType, values: FixedArray): Column => ({ type, length: values.length, values });

/** Checks that every bit comes back, and gives each buffer's stored share of its length. */
async function roundTrip(data: Column, cardinality?: number) {
  const [meta] = await store.writeColumns('id', [{ name: 'c', nullCount: 0, isSorted: false, cardinality, data }]);
  const read = await store.readColumn({ id: 'id', name: 's', rowCount: data.length }, meta);
  for (const role of BUFFER_ROLES) {
    expect(read[role]?.constructor).toBe(data[role]?.constructor);
    if (data[role]) expect(bytesOf(read[role])!.equals(bytesOf(data[role])!)).toBe(true);
  }
  const shares = Object.entries(meta.buffers).map(([role, one]) => [role, one.storedLength / one.byteLength]);
  return Object.fromEntries(shares) as Record<string, number>;
}

describe('integers', () => {
  test.each([1, 2, 4] as const)('ids of %i bytes take the bits that they need', async (size) => {
    for (const width of upTo(8 * size - 2)) {
      const ids = ID_ARRAYS[size].from({ length: 8192 }, () => 3 + Number(bits(width)));
      const shares = await roundTrip({ ...plain('INT', new Int32Array(1)), length: ids.length, ids }, 2 ** (8 * size));
      if (width < 7 * size) expect(shares.ids).toBeCloseTo(width / (8 * size) + 1 / 128, 5);
    }
  });

  test.each([
    ['INT', 32, (values: bigint[]) => Int32Array.from(values, Number)],
    ['LONG', 64, (values: bigint[]) => BigInt64Array.from(values)],
  ] as const)('%s keeps every width at both ends of its range and across zero', async (type, size, arrayOf) => {
    const half = 1n << BigInt(size - 1);
    for (const width of upTo(size)) {
      const span = 1n << BigInt(width);
      const run = (least: bigint) => [least, least + span - 1n, ...upTo(1021).map(() => least + bits(width))];
      // The zeros make it worth packing whatever the width.
      const values = [...run(-half), ...run(half - span), ...run(-span / 2n), ...upTo(1000 + width).map(() => 0n)];
      expect((await roundTrip(plain(type, arrayOf(values)))).values).toBeLessThan(0.9);
    }
  });

  test.each([511, 512, 513, 1023, 1024, 1025])('keeps %i values, which end near the end of a block', async (length) => {
    const values = Int32Array.from({ length }, () => 1e9 + below(4));
    const shares = await roundTrip(plain('INT', values));
    expect(shares.values < 1).toBe(length >= 512);
  });

  test('leaves noise as it is', async () => {
    const values = BigInt64Array.from({ length: 1000 }, () => bits(64));
    expect(await roundTrip(plain('LONG', values))).toEqual({ values: 1 });
  });
});

describe('doubles', () => {
  const decimals = (places: number) =>
    Float64Array.from({ length: 2048 }, () => Number(`${below(65_536) - 30_000}e-${places}`));

  test.each(upTo(12))('decimals of %i places pack as integers', async (places) => {
    expect((await roundTrip(plain('DOUBLE', decimals(places)))).values).toBeLessThan(0.26);
  });

  const ODD = [-0, NaN, Infinity, -Infinity, 0.1 + 0.2, 1e-13, 5e-324, Number.MAX_VALUE, 2 ** 51, -(2 ** 53), 2 ** 62];
  test.each(ODD)('%d among decimals keeps its bits, and costs only its own blocks', async (odd) => {
    const values = decimals(2);
    values[0] = values[2047] = odd;
    expect((await roundTrip(plain('DOUBLE', values))).values).toBeLessThan(0.5);
  });

  test('keeps the payload of a NaN', async () => {
    const values = decimals(1);
    new BigUint64Array(values.buffer).fill(0xfff0_0000_0000_0123n, 0, 256);
    await roundTrip(plain('DOUBLE', values));
  });
});

describe('texts', () => {
  test('a sorted dictionary stores each prefix once', async () => {
    const urls = upTo(5000).map((i) => `https://example.org/café/${i}`);
    const shares = await roundTrip(columnFromValues('STRING', urls.sort()));
    expect(shares.values).toBeLessThan(0.1);
    expect(shares.offsets).toBeLessThan(0.6);
  });

  test.each([10, 600])('keeps %i values of any length, empty, repeated or null', async (count) => {
    const lengths = [0, 1, 7, 8, 15, 16, 17, 254, 255, 256, 257, 3000];
    const values = upTo(count).flatMap(() => {
      const text = 'a'.repeat(lengths[below(lengths.length)]) + ['', 'b', '\0', '😀'][below(4)];
      return [text, below(5) ? text : null, 'c'.repeat(300), 'c'.repeat(299), 'c'.repeat(301)];
    });
    expect((await roundTrip(columnFromValues('STRING', values))).values).toBeLessThan(0.9);
  });

  test('keeps lists', async () => {
    const rows = upTo(20_000).map((i) => (i > 19_990 ? null : upTo(below(3)).map((at) => `tag number ${at}`)));
    const shares = await roundTrip(columnFromValues('STRING_ARRAY', rows));
    expect(Math.max(shares.values, shares.offsets, shares.listOffsets)).toBeLessThan(0.6);
  });
});

test('a column that was read stays whole after the next is', async () => {
  const columns = [1, 2].map((n) => ({
    name: `c${n}`,
    nullCount: 0,
    isSorted: true,
    data: plain('INT', new Int32Array(4096).fill(n)),
  }));
  const metas = await store.writeColumns('two', columns);
  const read = await Promise.all(metas.map((meta) => store.readColumn({ id: 'two', name: 's', rowCount: 4096 }, meta)));
  expect(read.map(({ values }) => [...new Set(values as Int32Array)])).toEqual([[1], [2]]);
});
