// Tastevin beside DuckDB-WASM in one Chromium run. It exits with 1 if any answer differs.
// npm run bench -- [--suite events|mixed|ssb|h2o] [--rows N] [--seed N] [--only NAME,NAME] [--rounds N]
import { statSync } from 'node:fs';
import { availableParallelism, machine } from 'node:os';
import { launch } from './browser.mjs';
import { differenceOf, geometricMean, markdownTable, median, millis, times } from './figures.mjs';
import { settings, workload } from './workloads.mjs';

const WARM_RUNS = 5;
const { suite, rows, seed, only, rounds } = settings({
  suite: 'events',
  rows: '5000000',
  seed: '1',
  only: '',
  rounds: '5',
});
const { files, queries: all } = await workload(suite, rows, seed);
const queries = all.filter(({ name }) => !only || only.split(',').includes(name));
const sqlOf = (engine, query) => (engine !== 'tastevin' && query.duckdb) || query.sql;

/** Starts an engine with nothing in it, loads the files, and at once runs each query for the first time. */
async function round(browser, engine, options) {
  const page = await browser.open(engine, options);
  const loads = [];
  for (const [table, path] of Object.entries(files).reverse()) loads.unshift(await page.load(path, table));
  const first = await page.time(queries.map((query) => sqlOf(engine, query)));
  return { page, startMs: page.startMs, load: loads[0], first };
}

async function measure(browser, engine, count) {
  const done = [];
  while (done.length < count) {
    await done.at(-1)?.page.close({ forgets: true });
    done.push(await round(browser, engine));
  }
  const { page, load } = done.at(-1);
  const warm = [];
  for (const query of queries) warm.push(median(await page.time(Array(WARM_RUNS).fill(sqlOf(engine, query)))));
  const longestTaskMs = Math.max(await page.longestTask(), ...done.map((one) => one.page.longestTaskMs ?? 0));
  const answers = [];
  for (const query of queries) answers.push((await page.query(sqlOf(engine, query))).value);
  await page.close();
  return {
    warm,
    answers,
    longestTaskMs,
    first: queries.map((_, index) => median(done.map(({ first }) => first[index]))),
    loadMs: median(done.map((one) => one.load.ms)),
    startMs: median(done.map((one) => one.startMs)),
    storedBytes: load.value,
  };
}

function check(label, answers, expected) {
  queries.forEach(({ name, isUnordered }, index) => {
    const difference = differenceOf(answers[index], expected[index], isUnordered);
    if (!difference) return;
    console.error(`${name} ${label} DIFFERS: ${difference}`);
    process.exitCode = 1;
  });
}

/** From `open` in a new page to the first query's rows. The last page then answers them all. */
async function reload(browser) {
  const durations = [];
  const answers = [];
  while (durations.length < WARM_RUNS) {
    const page = await browser.open('tastevin', {}, queries[0].sql);
    if (durations.push(page.startMs) === WARM_RUNS) {
      for (const { sql } of queries) answers.push((await page.query(sql)).value);
    }
    await page.close();
  }
  return { ms: median(durations), answers };
}

const browser = await launch();
try {
  const ours = await measure(browser, 'tastevin', Number(rounds));
  const reloaded = await reload(browser);
  const duck = await measure(browser, 'duckdb', Number(rounds));
  const threaded = await measure(browser, 'duckdb-threads', 1);
  check('', ours.answers, duck.answers);
  check('after a reload', reloaded.answers, duck.answers);
  check('on threads', threaded.answers, duck.answers);

  const pairs = [
    [ours.warm, duck.warm],
    [ours.warm, threaded.warm],
    [ours.first, duck.first],
  ];
  const [warm, onThreads, first] = pairs.map(([our, their]) => their.map((ms, index) => ms / our[index]));
  const lines = queries.map(({ name }, at) => [
    name,
    millis(ours.warm[at]),
    millis(duck.warm[at]),
    times(warm[at]),
    millis(threaded.warm[at]),
    times(onThreads[at]),
    millis(ours.first[at]),
    millis(duck.first[at]),
    times(first[at]),
  ]);
  const mean = (ratios) => times(geometricMean(ratios));
  console.log(
    `Chromium ${browser.version}, ${availableParallelism()} ${machine()} cores, ${rows} rows, seed ${seed}\n`,
  );
  console.log(
    markdownTable(
      ['query', 'warm', 'DuckDB', 'speed', 'threaded', 'speed', 'first', 'DuckDB', 'speed'],
      [...lines, ['geometric mean', '', '', mean(warm), '', mean(onThreads), '', '', mean(first)]],
    ),
  );
  const against = (our, their) => `${millis(our)} ms against ${millis(their)} (${times(their / our)})`;
  const csvBytes = statSync(Object.values(files)[0]).size;
  const megabytes = [ours.storedBytes, csvBytes].map((bytes) => millis(bytes / 1e6));
  console.log(`\nLoad: ${against(ours.loadMs, duck.loadMs)}`);
  console.log(`Reload to first answer, against start-up: ${against(reloaded.ms, duck.startMs)}`);
  console.log(
    `Stored: ${megabytes[0]} MB for ${megabytes[1]} MB of CSV (${(ours.storedBytes / csvBytes).toFixed(2)}x)`,
  );
  console.log(`Longest task on the page: ${ours.longestTaskMs > 0 ? millis(ours.longestTaskMs) : 'under 50'} ms`);
} finally {
  await browser.close();
}
