import { expect, test } from 'vitest';
import { randomIndexes } from './support/indexes.ts';
import { expectAgreement, TIMEOUT, type Engine } from './support/search.ts';
import { engineOf, loadTables } from './support/tastevin.ts';

const INDEXES = ['inverted index', 'range index', 'sorted index', 'star-tree'];

/** Counts the queries whose plans use each kind of index. */
const watched = (engine: Engine, uses: Record<string, number>): Engine => ({
  ...engine,
  async ask(sql, target) {
    const plan = JSON.stringify(await engine.ask(`EXPLAIN ${sql}`, target));
    for (const index of INDEXES) uses[index] += Number(new RegExp(`by ${index}|${index} \\d(?! passed)`).test(plan));
    return engine.ask(sql, target);
  },
});

const DIALECTS = [
  { isSingleStage: false, seesNulls: true, seedOffset: 1 },
  { isSingleStage: true, seesNulls: false, seedOffset: 100 },
];

test('segments, workers and indexes change no answer', { timeout: TIMEOUT }, async () => {
  const uses = Object.fromEntries(INDEXES.map((index) => [index, 0]));
  const open = async (tables, seed) => {
    const indexed = await loadTables(tables, { workers: 2, segments: 1 + (seed % 4), config: randomIndexes(seed) });
    return [
      engineOf('one segment', await loadTables(tables, { workers: 1, segments: 1 })),
      engineOf('many segments', await loadTables(tables, { workers: 1, segments: 7 })),
      engineOf('several workers', await loadTables(tables, { workers: 3 + (seed % 2), segments: 7 })),
      watched(engineOf('indexed', indexed), uses),
    ];
  };
  for (const { seedOffset, ...dialect } of DIALECTS) {
    await expectAgreement({ target: { peer: 'tastevin', ...dialect }, queries: 50, seedOffset, open });
  }
  console.log('Queries that used each index:', JSON.stringify(uses));
  expect(INDEXES.filter((index) => uses[index] === 0)).toEqual([]);
});
