import { expect, test } from 'vitest';
import { stepsOf } from './support.ts';

/** Each table's rows, and the number of values in each of its columns. */
const STAR = {
  sales: [1_000_000, { day: 2000, shop: 500, item: 20_000, amount: 900 }],
  days: [2000, { d: 2000, year: 5 }],
  shops: [500, { s: 500, city: 100 }],
  items: [20_000, { i: 20_000, brand: 1000 }],
};

const entries = Object.entries(STAR);
const tables = {
  schemas: new Map(
    entries.map(([schemaName, [, counts]]) => [
      schemaName,
      { schemaName, dimensionFieldSpecs: Object.keys(counts).map((name) => ({ name, dataType: 'INT' })) },
    ]),
  ),
  tables: new Map(
    entries.map(([table, [rowCount, counts]]) => {
      const columns = Object.entries(counts).map(([name, cardinality]) => ({
        name,
        type: 'INT',
        cardinality,
        min: 1,
        max: cardinality,
      }));
      return [`${table}_OFFLINE`, { config: { tableIndexConfig: {} }, segments: [{ rowCount, columns }] }];
    }),
  ),
};
const steps = (sql) => stepsOf(sql, { tables });

test('the largest table streams through the others, the most selective first', () => {
  const where =
    'day = d AND shop = s AND item = i AND year = 1 AND city <= 50 AND (brand = 1 OR brand = 2) AND amount > 5';
  expect(steps(`SELECT SUM(amount) FROM days, shops, items, sales WHERE ${where}`).slice(1)).toEqual([
    'Join(inner on shop = s)',
    'Join(inner on day = d)',
    'Join(inner on item = i)',
    'Filter(amount > 5)',
    'Scan(sales: day, shop, item, amount)',
    'Filter(brand = 1 OR brand = 2)',
    'Scan(items: i, brand)',
    'Filter(year = 1)',
    'Scan(days: d, year)',
    'Filter(city <= 50)',
    'Scan(shops: s, city)',
  ]);
});

test.each([
  [
    'a key that every branch of an OR has',
    'FROM sales, shops WHERE (shop = s AND city = 1) OR (s = shop AND day = 1)',
    ['Join(inner on shop = s where city = 1 OR day = 1)'],
  ],
  [
    'a key that matches nulls',
    'FROM sales JOIN shops ON s IS NOT DISTINCT FROM shop',
    ['Join(inner on shop IS NOT DISTINCT FROM s)'],
  ],
  [
    'a left join whose padded rows would be dropped',
    'FROM shops LEFT JOIN sales ON shop = s WHERE day = 1',
    ['Join(inner on shop = s)'],
  ],
  [
    'groups that no key relates',
    'FROM sales, days, shops, items WHERE d = s AND item = i',
    ['Join(cross)', 'Join(inner on item = i)', 'Join(inner on d = s)'],
  ],
  ['IN', 'FROM sales WHERE shop IN (SELECT s FROM shops)', ['Join(semi on shop = s)']],
  [
    'NOT EXISTS',
    'FROM shops WHERE NOT EXISTS (SELECT 1 FROM sales WHERE shop = s AND day > city)',
    ['Join(anti on s = shop where day > city)'],
  ],
  [
    'a correlated aggregate',
    'FROM shops WHERE city < (SELECT MAX(day) FROM sales WHERE shop = s)',
    ['Join(inner on s IS NOT DISTINCT FROM shop where city < max(day))'],
  ],
])('%s', (_, from, joins) => {
  expect(steps(`SELECT COUNT(*) ${from}`).filter((step) => step.startsWith('Join'))).toEqual(joins);
});

test('a filter reaches each input of a union, and passes a window only on its partition', () => {
  const union = 'SELECT s, city FROM shops UNION ALL SELECT d, year FROM days';
  const ranks = 'RANK() OVER (PARTITION BY city ORDER BY s) AS r, LAG(s) OVER (PARTITION BY city ORDER BY s)';
  expect(steps(`SELECT * FROM (SELECT *, ${ranks} FROM (${union})) WHERE city = 1 AND s > 2`)).toEqual([
    'Filter(s > 2)',
    'Window(rank(), pick(s, 1) from row -1 to row -1 by city in order of s)',
    'Union(all)',
    'Filter(city = 1)',
    'Scan(shops: s, city)',
    'Filter(year = 1)',
    'Scan(days: d, year)',
  ]);
});
