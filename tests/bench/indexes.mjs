// Queries with and without an index, in Chromium: npm run bench:indexes -- [--rows N] [--seed N]
// It exits with 1 if any answer differs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism, machine, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launch } from './browser.mjs';
import { differenceOf, markdownTable, median, millis, times } from './figures.mjs';

const [WARM_UPS, RUNS] = [10, 21];
const { rows, seed } = parseArgs({
  options: { rows: { type: 'string', default: '5000000' }, seed: { type: 'string', default: '1' } },
}).values;

const CASES = [
  {
    name: 'inverted',
    indexConfig: { invertedIndexColumns: ['productId'] },
    sql: 'SELECT COUNT(*), SUM(quantity) FROM events WHERE productId = 1234',
  },
  {
    name: 'star-tree',
    indexConfig: {
      starTreeIndexConfigs: [
        {
          dimensionsSplitOrder: ['country', 'device', 'status'],
          functionColumnPairs: ['COUNT__*', 'SUM__quantity', 'AVG__price', 'MAX__latencyMs'],
        },
      ],
    },
    sql: `SELECT country, device, COUNT(*), SUM(quantity), AVG(price), MAX(latencyMs) FROM events
      GROUP BY country, device ORDER BY country, device`,
  },
];

async function measure(engine, sql) {
  const runs = [];
  while (runs.length < WARM_UPS + RUNS) runs.push(await engine.profile(sql));
  const warm = runs.slice(WARM_UPS);
  const { rows: answer, stats } = warm[0].value;
  return {
    answer,
    entries: stats.numEntriesScannedInFilter + stats.numEntriesScannedPostFilter,
    workerMs: median(warm.map(({ value }) => value.stats.offlineThreadCpuTimeNs)) / 1e6,
    ms: median(warm.map(({ ms }) => ms)),
  };
}

const folder = join(tmpdir(), `tastevin-bench-data-${rows}-${seed}`);
if (!existsSync(join(folder, 'products.csv'))) {
  execFileSync(process.execPath, ['tests/bench/generate.mjs', folder, rows, seed]);
}
const browser = await launch();
try {
  const engine = await browser.open('tastevin');
  await engine.load(join(folder, 'events.csv'), 'events');
  const plain = [];
  for (const { sql } of CASES) plain.push(await measure(engine, sql));

  const lines = [];
  for (const [at, { name, indexConfig, sql }] of CASES.entries()) {
    const build = await engine.addIndexes('events', indexConfig);
    const [without, indexed] = [plain[at], await measure(engine, sql)];
    const difference = differenceOf(indexed.answer, without.answer);
    if (difference) {
      console.error(`${name} DIFFERS: ${difference}`);
      process.exitCode = 1;
    }
    lines.push([
      name,
      ...[indexed, without].map(({ entries }) => entries.toLocaleString('en')),
      `${((100 * indexed.entries) / without.entries).toFixed(3)}%`,
      ...[indexed, without].map(({ workerMs }) => millis(workerMs)),
      times(without.workerMs / indexed.workerMs),
      ...[indexed, without, build].map(({ ms }) => millis(ms)),
    ]);
  }
  console.log(
    `Chromium ${browser.version}, ${availableParallelism()} ${machine()} cores, ${rows} rows, seed ${seed}\n`,
  );
  const header = ['entries', 'without', 'share', 'worker ms', 'without', 'speed', 'query ms', 'without', 'reload ms'];
  console.log(markdownTable(['index', ...header], lines));
} finally {
  await browser.close();
}
