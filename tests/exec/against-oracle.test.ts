import { describe, expect, test } from 'vitest';
import { clusterOf, storeOf } from './support/cluster.ts';
import { randomPlan, randomTable } from './support/generate.ts';
import { interpret, spell, typesOf, type Row } from './support/oracle.ts';
import { randomFrom } from './support/random.ts';

/** Raise it to search further. */
const EFFORT = Number(process.env.EFFORT ?? 1);

const LAYOUTS = [
  { name: 'one small segment', segmentRows: [70], tables: 2, plans: 100 },
  { name: 'small segments', segmentRows: [300, 1, 17, 500, 64], tables: 4, plans: 100 },
  { name: 'segments of several batches', segmentRows: [17_000, 3000, 20_000], tables: 1, plans: 40 },
];

describe.each(LAYOUTS)('random plans over $name', ({ segmentRows, tables, plans }) => {
  const seeds = Array.from({ length: tables * EFFORT }, (_, index) => index + segmentRows.length * 1000);
  test.each(seeds)('give the rows of a row-at-a-time interpreter (seed %i)', { timeout: 120_000 }, async (seed) => {
    const random = randomFrom(seed);
    const t = randomTable(random, segmentRows);
    const store = storeOf({ t });
    const clusters = [1, 3].map((workers) => clusterOf(store, workers));
    for (let index = 0; index < plans; index++) {
      const { plan, isOrdered } = randomPlan(random, t);
      const types = typesOf(plan);
      const lines = (rows: Row[]) => {
        const spelled = rows.map((row) => row.map((value, at) => spell(value, types[at])).join(' '));
        return isOrdered ? spelled : spelled.sort();
      };
      const expected = lines(interpret(plan, { t }));
      const story = () =>
        JSON.stringify(plan, (key, value) =>
          key === 'columns' ? '…' : typeof value === 'bigint' ? `${value}` : value,
        );
      for (const cluster of clusters) {
        const actual = lines(
          (await cluster.run(plan).catch((cause) => Promise.reject(Error(story(), { cause })))).rows,
        );
        const at = Math.max(
          0,
          expected.findIndex((line, row) => line !== actual[row]),
        );
        if (actual.length === expected.length && actual[at] === expected[at]) continue;
        expect([actual.length, actual.slice(at, at + 3)], story()).toEqual([
          expected.length,
          expected.slice(at, at + 3),
        ]);
      }
    }
    for (const cluster of clusters) expect(await cluster.leakedBytes()).toBe(0);
  });
});
