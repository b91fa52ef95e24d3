// Queries with and without an index, in Chromium: npm run bench:indexes -- [--rows N] [--seed N]
// It exits with 1 if any answer differs.
import { availableParallelism, machine } from 'node:os';
import { launch } from './browser.mjs';
import { differenceOf, markdownTable, median, millis, times } from './figures.mjs';
import { settings, workload } from './workloads.mjs';

const [WARM_UPS, RUNS] = [10, 21];
const { rows, seed } = settings({ rows: '5000000', seed: '1' });

const SUMMARY = 'COUNT(*), SUM(quantity), AVG(price), MAX(latencyMs)';
const STAR_TREE = {
  dimensionsSplitOrder: ['country', 'device', 'status'],
  functionColumnPairs: ['COUNT__*', 'SUM__quantity', 'AVG__price', 'MAX__latencyMs'],
};
const INDEX_CONFIG = { invertedIndexColumns: ['userId', 'productId', 'url'], starTreeIndexConfigs: [STAR_TREE] };
const QUERIES = {
  'inverted, one user': 'SELECT COUNT(*), SUM(quantity) FROM events WHERE userId = 7007919000',
  'inverted, one product': 'SELECT COUNT(*), SUM(quantity) FROM events WHERE productId = 1234',
  'inverted, three products': 'SELECT COUNT(*), SUM(quantity) FROM events WHERE productId IN (1234, 5678, 9012)',
  'inverted, one URL': "SELECT COUNT(*), SUM(quantity) FROM events WHERE url = 'https://shop.example/lamp/rs'",
  'star-tree, one key': `SELECT country, ${SUMMARY} FROM events GROUP BY 1 ORDER BY 1`,
  'star-tree, two keys': `SELECT country, device, ${SUMMARY} FROM events GROUP BY 1, 2 ORDER BY 1, 2`,
  'star-tree, filtered': `SELECT device, ${SUMMARY} FROM events WHERE status >= 400 GROUP BY 1 ORDER BY 1`,
};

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

const { events } = (await workload('events', rows, seed)).files;
const browser = await launch();
try {
  const engine = await browser.open('tastevin');
  await engine.load(events, 'events');
  const plain = [];
  for (const sql of Object.values(QUERIES)) plain.push(await measure(engine, sql));
  const reload = await engine.addIndexes('events', INDEX_CONFIG);

  const lines = [];
  for (const [at, [name, sql]] of Object.entries(QUERIES).entries()) {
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
      ...[indexed, without].map(({ ms }) => millis(ms)),
    ]);
  }
  console.log(
    `Chromium ${browser.version}, ${availableParallelism()} ${machine()} cores, ${rows} rows, seed ${seed}\n`,
  );
  const header = ['entries', 'without', 'share', 'worker ms', 'without', 'speed', 'query ms', 'without'];
  console.log(markdownTable(['query', ...header], lines));
  console.log(`\nReload, which builds all the indexes: ${millis(reload.ms)} ms`);
} finally {
  await browser.close();
}
