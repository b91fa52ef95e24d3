// A table too large for DuckDB-WASM, beside one of a tenth of its size, under one memory budget.
// It exits with 1 if one worker and two give different answers.
// npm run bench:scale -- [--rows N] [--seed N] [--only NAME,NAME]
import { launch } from './browser.mjs';
import { differenceOf, geometricMean, markdownTable, median, millis, times } from './figures.mjs';
import { settings, workload } from './workloads.mjs';

const memoryBudget = 2e9;
const WARM_RUNS = 3;
const { rows, seed, only } = settings({ rows: '50000000', seed: '1', only: '' });
const [small, large] = [await workload('events', rows / 10, seed), await workload('events', rows, seed)];
const queries = large.queries.filter(({ name }) => !only || only.split(',').includes(name));

async function answerAll(page) {
  const results = [];
  for (const { sql } of queries) {
    const { ms: first, value: answer } = await page.query(sql);
    results.push({ first, answer, warm: median(await page.time(Array(WARM_RUNS).fill(sql))) });
  }
  return results;
}

const browser = await launch();
try {
  const loads = [];
  let page;
  for (const { files } of [small, large]) {
    await page?.close({ forgets: true });
    page = await browser.open('tastevin', { workers: 2, memoryBudget });
    await page.load(files.products, 'products');
    loads.push((await page.load(files.events, 'events')).ms);
  }
  const peaks = [await browser.peakBytes()];
  const two = await answerAll(page);
  peaks.push(await browser.peakBytes());
  await page.close();
  const one = await answerAll(await browser.open('tastevin', { workers: 1, memoryBudget }));

  const speedUps = queries.map((_, at) => one[at].warm / two[at].warm);
  const lines = queries.map(({ name }, at) => {
    const difference = differenceOf(two[at].answer, one[at].answer);
    if (difference) {
      console.error(`${name} DIFFERS: ${difference}`);
      process.exitCode = 1;
    }
    return [name, millis(two[at].first), millis(two[at].warm), millis(one[at].warm), times(speedUps[at])];
  });
  console.log(`Chromium ${browser.version}, ${rows} rows, seed ${seed}\n`);
  console.log(
    markdownTable(
      ['query', 'first', 'warm', 'one worker', 'speed-up'],
      [...lines, ['geometric mean', '', '', '', times(geometricMean(speedUps))]],
    ),
  );
  console.log(`\nLoad: ${millis(loads[1])} ms against ${millis(loads[0])} for a tenth (${times(loads[1] / loads[0])})`);
  console.log(`Peak memory of the tab: ${peaks.map((bytes) => millis(bytes / 1e6)).join(' MB loading, ')} MB querying`);
} finally {
  await browser.close();
}
