import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SqlType, Value } from '../../src/base/types.ts';
import { compareAnswers, type Answer } from '../../src/ui/compare/answers.ts';
import { rowWindow, sortColumns } from '../../src/ui/text/statement.ts';

/** `columns` is like `name STRING, n INT`. */
function answer(columns: string, rows: Value[][]): Answer {
  return {
    columns: columns.split(', ').map((text) => ({ name: text.split(' ')[0], type: text.split(' ')[1] as SqlType })),
    rowCount: rows.length,
    rows: (start, end) => rows.slice(start, end),
  };
}

/** Rows like `a1 b2`. */
const pairs = (text: string) =>
  answer(
    'k STRING, n INT',
    text.split(' ').map((row) => [row[0], Number(row.slice(1))]),
  );
const compare = (sql: string, here: string, cluster: string, isLimited = false) =>
  compareAnswers(`SELECT k, n FROM t ${sql}`, pairs(here), pairs(cluster), isLimited);

describe('values', () => {
  test.each<[SqlType, Value, SqlType, Value, string]>([
    ['DOUBLE', 0.1 + 0.2, 'DOUBLE', 0.3, 'same'],
    ['DOUBLE', 0.3, 'DOUBLE', 0.3000001, 'different'],
    ['DOUBLE', 1e-30, 'DOUBLE', 2e-30, 'different'],
    ['DOUBLE', 1711929600000, 'DOUBLE', 1711929600001, 'different'],
    ['DOUBLE', NaN, 'DOUBLE', NaN, 'same'],
    ['DOUBLE', NaN, 'DOUBLE', 1, 'different'],
    ['DOUBLE', Infinity, 'DOUBLE', Infinity, 'same'],
    ['DOUBLE', Infinity, 'DOUBLE', 1e308, 'different'],
    ['DOUBLE', -0, 'DOUBLE', 0, 'same'],
    ['FLOAT', Math.fround(80190.12), 'FLOAT', 80190.12, 'same'],
    ['FLOAT', Math.fround(80190.12), 'DOUBLE', 80190.1171875, 'same'],
    ['LONG', 2n ** 60n, 'LONG', 2n ** 60n + 1n, 'different'],
    ['LONG', 7n, 'DOUBLE', 7, 'same'],
    ['LONG', 7n, 'INT', 7, 'same'],
    ['INT', 3, 'DOUBLE', 3.5, 'different'],
    ['LONG', 1711929600001n, 'FLOAT', 1711929600002, 'different'],
    ['BIG_DECIMAL', '1.5', 'BIG_DECIMAL', '1.50', 'same'],
    ['BIG_DECIMAL', '1.00000000000000000001', 'LONG', 1n, 'different'],
    ['TIMESTAMP', 5, 'LONG', 5n, 'same'],
    ['STRING', 'null', 'STRING', null, 'different'],
    ['STRING', 'NULL', 'UNKNOWN', null, 'different'],
    ['UNKNOWN', null, 'STRING', null, 'same'],
    ['JSON', '{}', 'STRING', '{}', 'same'],
    ['BYTES', Uint8Array.of(1, 2), 'BYTES', Uint8Array.of(1, 2), 'same'],
    ['BYTES', Uint8Array.of(1, 2), 'BYTES', Uint8Array.of(1, 3), 'different'],
    ['DOUBLE_ARRAY', [0.1 + 0.2, 1], 'DOUBLE_ARRAY', [0.3, 1], 'same'],
    ['INT_ARRAY', [1, 2], 'INT_ARRAY', [2, 1], 'different'],
    ['INT_ARRAY', [1], 'INT_ARRAY', [1, 1], 'different'],
    ['INT_ARRAY', [1], 'INT', 1, 'different'],
  ])('%s %s and %s %s are %s', (ourType, ours, theirType, theirs, verdict) => {
    const [here, cluster] = [answer(`v ${ourType}`, [[ours]]), answer(`v ${theirType}`, [[theirs]])];
    expect(compareAnswers('SELECT v FROM t', here, cluster, false).verdict).toBe(verdict);
  });

  test('other types and other last digits are noted', () => {
    const here = answer('n LONG, x DOUBLE', [[1n, 0.1 + 0.2]]);
    expect(compareAnswers('', here, answer('n DOUBLE, x DOUBLE', [[1, 0.3]]), false).notes).toEqual([
      'n is LONG here and DOUBLE on the cluster.',
      'Taken as equal: 1 number with other last digits.',
    ]);
  });
});

describe('columns', () => {
  test.each([
    ['sorted by name', 'a INT, b INT', [2, 1], 'same'],
    ['named otherwise', 'b INT, sum(a) INT', [1, 2], 'same'],
    ['renamed by a push', 'a INT, _b INT', [2, 1], 'same'],
    ['swapped', 'a INT, b INT', [1, 2], 'different'],
    ['one more', 'a INT, b INT, c INT', [2, 1, 3], 'different'],
    ['none shared', 'c INT', [1], 'different'],
  ])('%s', (_, columns, row, verdict) => {
    expect(compareAnswers('', answer('b INT, a INT', [[1, 2]]), answer(columns, [row]), false).verdict).toBe(verdict);
  });
});

describe('order and limits', () => {
  test.each([
    ['', 'a1 b2', 'b2 a1', 'same'],
    ['', 'a1 a1 b2', 'a1 b2 b2', 'different'],
    ['ORDER BY n', 'a1 b2', 'b2 a1', 'different'],
    ['ORDER BY n', 'a1 b1 c2', 'b1 a1 c2', 'same'],
    ['ORDER BY hidden', 'a1 b2', 'b2 a1', 'unsure'],
    ['ORDER BY n, hidden', 'a1 b2', 'b2 a1', 'different'],
    ['LIMIT 2', 'a1 b2', 'a1 c3', 'unsure'],
    ['LIMIT 3', 'a1 b2', 'a1 c3', 'different'],
    ['LIMIT 2', 'a1 b2', 'a1', 'different'],
    ['ORDER BY n LIMIT 2', 'a1 b2', 'a1 c2', 'unsure'],
    ['ORDER BY n LIMIT 2', 'a1 b2', 'c1 b2', 'different'],
    ['ORDER BY n LIMIT 2', 'a1 b2', 'a1 b3', 'different'],
    ['ORDER BY n LIMIT 2 OFFSET 5', 'a1 b2', 'c1 b2', 'unsure'],
  ])('"%s" with %s and %s is %s', (sql, here, cluster, verdict) => {
    expect(compare(sql, here, cluster).verdict).toBe(verdict);
  });

  test('the hidden LIMIT is named, whether it cut one side or both', () => {
    const ten = 'a0 a1 a2 a3 a4 a5 a6 a7 a8 a9';
    const limited = { verdict: 'unsure', summary: expect.stringContaining('LIMIT 10') };
    expect(compare('', `${ten} b1`, ten)).toMatchObject(limited);
    expect(compare('', ten.replace('a0', 'b1'), ten, true)).toMatchObject(limited);
    expect(compare('', ten, ten, true).notes).toEqual([expect.stringContaining('LIMIT 10')]);
    expect(compare('LIMIT 100', `${ten} b1`, ten).verdict).toBe('different');
    expect(compare('', `${ten.replace('a0', 'b0')} b1`, ten).verdict).toBe('different');
  });

  test.each([
    ['SELECT a, SUM(b) AS s FROM t GROUP BY a ORDER BY sum( b ) DESC NULLS LAST, 1 LIMIT 5', [1, 0]],
    ['SELECT a, s FROM t ORDER BY "S" -- a, b\n, other;', [1, -1]],
    ["SELECT a, RANK() OVER (ORDER BY a) AS s FROM (SELECT * FROM t ORDER BY a) WHERE a = 'order by a'", []],
  ])('the sort keys of %s', (sql, keys) => {
    expect(sortColumns(sql, ['a', 's'])).toEqual(keys);
  });

  test.each([
    ['SELECT * FROM t LIMIT 5, 7', { limit: 7, offset: 5 }],
    ['SELECT * FROM t OFFSET 5 ROWS FETCH FIRST 7 ROWS ONLY', { limit: 7, offset: 5 }],
    ['SELECT * FROM (SELECT * FROM t LIMIT 3) -- LIMIT 4', { limit: undefined, offset: 0 }],
  ])('the window of %s', (sql, window) => {
    expect(rowWindow(sql)).toEqual(window);
  });
});

test('a difference stands beside its counterpart, with the cells that part', () => {
  const { summary, differences } = compare('', 'a1 b2 c3', 'd4 b5 a1');
  expect(summary).toBe('No match for 2 of 3 rows here, and 2 of 3 rows on the cluster.');
  expect(differences).toEqual([
    { here: { number: 2, values: ['b', 2] }, cluster: { number: 2, values: ['b', 5] }, unequal: [1] },
    { here: { number: 3, values: ['c', 3] }, unequal: [] },
    { cluster: { number: 1, values: ['d', 4] }, unequal: [] },
  ]);
});

test('two groups that share only their first key are not shown as one row', () => {
  const groups = (...cities: string[]) =>
    answer(
      'grape STRING, city STRING, n INT',
      cities.map((city) => ['Gamay', city, city.length]),
    );
  const { differences } = compareAnswers('', groups('Oslo', 'Rome'), groups('Paris', 'Berlin'), false);
  expect(differences.filter(({ here, cluster }) => here && cluster)).toEqual([]);
  expect(differences).toHaveLength(4);
});

test('an answer too large to compare is not decoded', () => {
  const huge = { ...pairs('a1'), rowCount: 3_000_000, rows: () => expect.unreachable() };
  expect(compareAnswers('', huge, huge, false).verdict).toBe('unsure');
});

test('shuffling and last digits never make a difference, and one changed value always does', () => {
  const fraction = fc.integer({ min: 0, max: 3 }).map((whole) => whole + 0.1);
  const row = fc.tuple(fraction, fraction, fc.constantFrom('a', 'b', null));
  const cases = fc
    .array(row, { minLength: 1, maxLength: 30 })
    .chain((rows) => fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })));
  const verdict = (here: Value[][], cluster: Value[][]) => {
    const columns = 'x DOUBLE, y DOUBLE, k STRING';
    return compareAnswers('SELECT * FROM t', answer(columns, here), answer(columns, cluster), false).verdict;
  };
  fc.assert(
    fc.property(cases, ([rows, shuffled]) => {
      const noisy = shuffled.map(([x, y, k], index) => [x * (1 + (index % 3) * 1e-13), y * (1 - index * 1e-14), k]);
      expect(verdict(rows, noisy)).toBe('same');
      expect(verdict(rows, noisy.with(0, noisy[0].with(1, 9.5)))).toBe('different');
    }),
    { seed: 4 },
  );
});
