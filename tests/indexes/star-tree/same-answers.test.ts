import { expect, test } from 'vitest';
import { randomFrom, type Random } from '../../exec/support/random.ts';
import { openTestDatabase } from '../../support/database.ts';
import { append, createTable, explain, fields, setTrees } from './support.ts';

const TABLES = 12 * Number(process.env.EFFORT ?? 1);
const QUERIES = 30;

// Fractions are quarters and no sum of doubles passes 2^53, so sums are equal in any order of adding.
const DIMENSIONS = {
  s: ['STRING', (r: Random) => r.pick(['a', 'b', 'c', 'null', 'é'])],
  i: ['INT', (r: Random) => r.below(4)],
  l: ['LONG', (r: Random) => r.below(40) - 5],
  b: ['BOOLEAN', (r: Random) => r.chance(0.5)],
  d: ['DOUBLE', (r: Random) => r.pick([-1.5, 0, 2.25])],
} as const;
const METRICS = {
  mi: ['INT', (r: Random) => r.below(2000) - 1000],
  ml: ['LONG', (r: Random) => (r.below(2000) - 1000) * 2 ** 28],
  mf: ['FLOAT', (r: Random) => r.below(100) / 4 - 5],
  md: ['DOUBLE', (r: Random) => (r.chance(0.002) ? 'Infinity' : r.below(4000) / 4 - 500)],
} as const;
const CONDITIONS: Record<string, readonly string[]> = {
  s: ["s = 'a'", "s <> 'null'", "s IN ('b', 'é')", "UPPER(s) > 'B'", "s LIKE 'c%'", "s = 'bb'"],
  i: ['i = 2', 'i < 2', 'i % 2 = 0', 'i <> 0 AND 6 / i > 2'],
  l: ['l BETWEEN 3 AND 20', 'l NOT IN (1, 2)', 'l = 7', 'l < 1000'],
  b: ['b', 'NOT b'],
  d: ['d >= 0', 'd = -1.5'],
};

const typesOf = (columns: object) => Object.fromEntries(Object.entries(columns).map(([name, [type]]) => [name, type]));

function randomRows(random: Random) {
  const columns = Object.entries({ ...DIMENSIONS, ...METRICS }).map(([name, [, make]]) => ({
    name,
    make,
    nullShare: random.pick([0, 0, 0, 0.1, 0.1, 0.9, 1]),
  }));
  return Array.from({ length: random.pick([1, 30, 400, 1500]) }, () =>
    Object.fromEntries(
      columns.map(({ name, make, nullShare }) => [name, random.chance(nullShare) ? null : make(random)]),
    ),
  );
}

function randomTree(random: Random) {
  const dimensions = [...new Set(random.some(3, 9, () => random.pick(Object.keys(DIMENSIONS))))];
  return {
    dimensionsSplitOrder: dimensions,
    skipStarNodeCreationForDimensions: dimensions.filter(() => random.chance(0.2)),
    functionColumnPairs: ['COUNT__*', ...Object.keys(METRICS).map((name) => `AVG__${name}`)],
    aggregationConfigs: Object.keys(METRICS).map((columnName) => ({ columnName, aggregationFunction: 'minMaxRange' })),
    maxLeafRecords: random.pick([1, 5, 50, 10_000]),
  };
}

function randomQuery(random: Random, dimensions: readonly string[]) {
  const simple = () => {
    const name = random.pick(dimensions);
    return random.pick([...CONDITIONS[name], `${name} IS NULL`, `${name} IS NOT NULL`]);
  };
  const condition = () => (random.chance(0.2) ? `(${simple()} OR ${simple()})` : simple());
  const aggregate = () => {
    const metric = random.pick(Object.keys(METRICS));
    const arg = random.pick([metric, metric, metric, `CASE WHEN ${simple()} THEN ${random.pick([metric, '3'])} END`]);
    const call = random.chance(0.25)
      ? `COUNT(${random.pick(['*', '*', random.pick(dimensions)])})`
      : `${random.pick(['COUNT', 'SUM', 'MIN', 'MAX', 'AVG', 'MINMAXRANGE'])}(${arg})`;
    return random.chance(0.2) ? `${call} FILTER (WHERE ${condition()})` : call;
  };
  const key = (name: string) => (name === 'l' && random.chance(0.3) ? 'l % 3' : name);
  const keys = [...new Set(random.some(0, 3, () => random.pick(dimensions)))].map(key);
  const conditions = random.some(0, 3, condition);
  return [
    `SELECT ${[...keys, ...random.some(1, 4, aggregate)].join(', ')} FROM $table`,
    conditions.length > 0 ? `WHERE ${conditions.join(' AND ')}` : '',
    keys.length > 0 ? `GROUP BY ${keys.join(', ')} ORDER BY ${keys.join(', ')}` : '',
    'LIMIT 100000',
  ].join(' ');
}

test.each(Array.from({ length: TABLES }, (_, seed) => seed))(
  'a table answers alike with and without a star-tree (seed %i)',
  { timeout: 120_000 },
  async (seed) => {
    const random = randomFrom(seed);
    const db = await openTestDatabase({ workers: random.pick([1, 2, 3]) });
    const schema = { dimensionFieldSpecs: fields(typesOf(DIMENSIONS)), metricFieldSpecs: fields(typesOf(METRICS)) };
    const tree = randomTree(random);
    const segments = random.some(1, 4, () => randomRows(random));
    const firstWithTree = random.chance(0.4) ? segments.length - 1 : 0;
    for (const table of ['plain', 'starred']) await createTable(db, table, schema, {});
    for (const [at, rows] of segments.entries()) {
      if (at === firstWithTree) await setTrees(db, 'starred', [tree]);
      for (const table of ['plain', 'starred']) await append(db, table, rows);
    }

    let usedCount = 0;
    for (let count = 0; count < QUERIES; count++) {
      const sql = randomQuery(random, tree.dimensionsSplitOrder);
      const options = { useMultistageEngine: random.chance(0.5), enableNullHandling: random.chance(0.5) };
      const [plain, starred] = await Promise.all(
        ['plain', 'starred'].map((table) => db.query(sql.replace('$table', table), { options })),
      );
      const context = `${sql} with ${JSON.stringify(options)}`;
      expect(starred.columns, context).toEqual(plain.columns);
      expect(starred.rows(), context).toEqual(plain.rows());
      expect(starred.stats.numDocsScanned, context).toBeLessThanOrEqual(plain.stats.numDocsScanned);
      if (/star-tree 0/.test(await explain(db, sql.replace('$table', 'starred'), options))) usedCount++;
    }
    expect(usedCount).toBeGreaterThan(QUERIES / 5);
    await db.close();
  },
);
