// Each kernel against its twin, the JavaScript body of the same operation, on the values at the edges of each type.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { SqlType, Value } from '../../src/base/types.ts';
import { kernelFor } from '../../src/exec/evaluate/kernel-operations.ts';
import { readValues, writeValues } from '../../src/exec/vectors/columns.ts';
import type { Expr, LikePart, Operation } from '../../src/expr/expression.ts';
import { createFunctionRegistry } from '../../src/functions/registry.ts';
import { Arena } from '../../src/kernels/arena.ts';
import { Heap } from '../../src/kernels/heap.ts';

const functions = createFunctionRegistry();
const arena = new Arena(await Heap.create(2 ** 26));

const letter = fc.constantFrom(...'aAbsSkKiI_%é '.split(''), 'ſ', 'İ', 'ı', '\u212A', '\uFFFD', '\u{1F600}');
const VALUES: Partial<Record<SqlType, fc.Arbitrary<Value>>> = {
  INT: fc.oneof(fc.integer(), fc.integer({ min: -3, max: 3 })),
  LONG: fc.oneof(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(-(2n ** 33n), 2n ** 33n), fc.bigInt(-3n, 3n)),
  FLOAT: fc.float(),
  DOUBLE: fc.oneof(fc.double(), fc.double({ min: -(2 ** 64), max: 2 ** 64 })),
  BOOLEAN: fc.boolean(),
  TIMESTAMP: fc.integer({ min: -8e15, max: 8e15 }),
  STRING: fc.string({ unit: letter, maxLength: 40 }),
  BYTES: fc.uint8Array({ maxLength: 10 }),
};
const NUMBERS = ['INT', 'LONG', 'FLOAT', 'DOUBLE'] as const;
const column = (type: SqlType): Expr => ({ kind: 'column', type, index: 0 });

function agrees(operations: fc.Arbitrary<Operation>) {
  const cases = operations.chain((operation) => {
    const row = fc.tuple(...operation.args.map(({ type }) => fc.option(VALUES[type]!)));
    return fc.tuple(fc.constant(operation), fc.array(row, { minLength: 1, maxLength: 20 }));
  });
  const property = fc.property(cases, ([operation, rows]) => {
    arena.reset();
    const { apply } = functions.bodyOf(operation);
    let expected: Value[] | undefined;
    try {
      expected = rows.map((row) => (row.includes(null) ? null : apply(row)));
    } catch {
      // The kernel must then decline the batch.
    }
    const valuesAt = (index: number) => rows.map((row) => row[index]);
    const args = operation.args.map(({ type }, index) => writeValues(type, valuesAt(index), arena));
    const result = kernelFor(operation, arena)!(args, rows.length, arena);
    expect(result && readValues(result, arena)).toEqual(expected);
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
}

test('arithmetic', () => {
  const choice = fc.tuple(fc.constantFrom(...NUMBERS), fc.constantFrom('+', '-', '*', '/', '%'));
  agrees(
    choice.map(([type, operator]) => ({ kind: 'arithmetic', type, operator, args: [column(type), column(type)] })),
  );
});

test('comparisons', () => {
  const types = fc.constantFrom(...(Object.keys(VALUES) as SqlType[]));
  const choice = fc.tuple(types, fc.constantFrom('=', '<>', '<', '<=', '>', '>='));
  agrees(
    choice.map(([type, operator]) => ({
      kind: 'compare',
      type: 'BOOLEAN',
      operator,
      args: [column(type), column(type)],
    })),
  );
});

test('casts', () => {
  const choice = fc.tuple(fc.constantFrom(...NUMBERS, 'BOOLEAN', 'TIMESTAMP'), fc.constantFrom(...NUMBERS));
  const pairs = fc.oneof(choice, fc.constant(['LONG', 'TIMESTAMP'] as const));
  agrees(pairs.map(([from, type]) => ({ kind: 'cast', type, args: [column(from)] })));
});

test('time buckets', () => {
  const choice = fc.tuple(fc.bigInt(1n, 2n ** 40n), fc.bigInt(-(2n ** 40n), 2n ** 40n));
  agrees(choice.map(([width, origin]) => ({ kind: 'bucket', type: 'LONG', width, origin, args: [column('LONG')] })));
});

test('LIKE', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aBski_% '.split('')), minLength: 1, maxLength: 2 });
  const part: fc.Arbitrary<LikePart> = fc.oneof(fc.constantFrom('any', 'any', 'one'), fc.record({ text }));
  const patterns = fc.array(part, { maxLength: 5 });
  agrees(patterns.map((pattern) => ({ kind: 'like', type: 'BOOLEAN', pattern, args: [column('STRING')] })));
});
