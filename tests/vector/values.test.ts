import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { DataType, Scalar } from '../../src/base/types.ts';
import { columnFromValues, columnToValues } from '../../src/vector/values.ts';

const SCALARS: [DataType, fc.Arbitrary<Scalar>][] = [
  ['INT', fc.integer()],
  ['LONG', fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)],
  ['FLOAT', fc.float()],
  ['DOUBLE', fc.double()],
  ['BOOLEAN', fc.boolean()],
  ['TIMESTAMP', fc.maxSafeInteger()],
  ['STRING', fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constant('\uFEFFa'))],
  ['BYTES', fc.uint8Array()],
];

test.each(SCALARS)('%s values and arrays come back as they went in', (type, scalar) => {
  const property = fc.property(fc.array(fc.option(scalar)), fc.array(fc.option(fc.array(scalar))), (values, lists) => {
    expect(columnToValues(columnFromValues(type, values))).toEqual(values);
    expect(columnToValues(columnFromValues(`${type}_ARRAY`, lists))).toEqual(lists);
  });
  fc.assert(property, { seed: 1 });
});

test('halves of a surrogate pair in neighbouring rows stay apart', () => {
  expect(columnToValues(columnFromValues('STRING', ['a\uD83D', '\uDE00b']))).toEqual(['a\uFFFD', '\uFFFDb']);
});
