import { Table, tableFromIPC, tableToIPC, Vector } from 'apache-arrow';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { SqlType, Value } from '../../src/base/types.ts';
import { toArrowTable } from '../../src/client/arrow.ts';
import { toQueryResult } from '../../src/client/result.ts';
import type { QueryStats } from '../../src/protocol/api.ts';
import type { Column } from '../../src/vector/column.ts';
import { columnFromValues } from '../../src/vector/values.ts';

const SCALARS = {
  INT: fc.integer(),
  LONG: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  FLOAT: fc.float(),
  DOUBLE: fc.double(),
  BIG_DECIMAL: fc.constantFrom('1.10', '-12345678901234567890123456789012345678901.5'),
  BOOLEAN: fc.boolean(),
  TIMESTAMP: fc.integer({ min: -(2 ** 42), max: 2 ** 42 }),
  STRING: fc.string({ unit: 'grapheme' }),
  JSON: fc.constant('{"a":1}'),
  BYTES: fc.uint8Array(),
};
const TYPES = Object.entries<fc.Arbitrary<unknown>>(SCALARS)
  .flatMap(([type, scalar]) => [
    [type, scalar],
    [`${type}_ARRAY`, fc.array(scalar)],
  ])
  .concat([['UNKNOWN', fc.constant(null)]]) as [SqlType, fc.Arbitrary<Value>][];

function resultOf(columns: [string, SqlType][], chunks: Column[][]) {
  const stats = { numRowsResultSet: chunks.reduce((sum, [{ length }]) => sum + length, 0) } as QueryStats;
  return toQueryResult({ columns: columns.map(([name, type]) => ({ name, type })), chunks, stats }, toArrowTable);
}

const plain = (value: unknown) => (value instanceof Vector ? Array.from(value, plain) : value);

test.each(TYPES)('any range of %s rows, and the Arrow table, hold the values', (type, value) => {
  const runs = fc.array(fc.array(fc.option(value), { minLength: 1, maxLength: 20 }), { maxLength: 4 });
  const bound = fc.option(fc.integer({ min: -40, max: 40 }), { nil: undefined });
  const holds = fc.property(runs, bound, bound, (runs, start, end) => {
    const result = resultOf(
      [['c', type]],
      runs.map((run) => [columnFromValues(type, run)]),
    );
    const values = runs.flat(1);
    expect(result.rows(start, end)).toEqual(values.slice(start, end).map((value) => [value]));
    // A round trip through IPC would trip over a buffer of the wrong shape.
    expect(plain(tableFromIPC(tableToIPC(result.toArrow())).getChild('c'))).toEqual(values);
  });
  fc.assert(holds, { seed: 5, numRuns: 40 });
});

test('a dictionary column is decoded', () => {
  const column = { ...columnFromValues('STRING', ['a', 'b']), length: 3, ids: Uint8Array.of(1, 1, 0) };
  const result = resultOf([['c', 'STRING']], [[column]]);
  expect(result.rows(1)).toEqual([['b'], ['a']]);
  expect(plain(result.toArrow().getChild('c'))).toEqual(['b', 'b', 'a']);
});

test('Arrow fields get distinct names and keep their types', () => {
  const columns: [string, SqlType][] = [
    ['a', 'INT'],
    ['a', 'JSON'],
    ['a_1', 'LONG'],
  ];
  const chunk = [columnFromValues('INT', [1]), columnFromValues('JSON', ['{}']), columnFromValues('LONG', [2n])];
  const table = resultOf(columns, [chunk]).toArrow();
  expect(table).toBeInstanceOf(Table);
  expect(table.get(0)!.toJSON()).toEqual({ a: 1, a_2: '{}', a_1: 2n });
  expect(table.schema.fields.map(({ metadata }) => metadata.get('pinotType'))).toEqual(['INT', 'JSON', 'LONG']);
});
