// Tastevin beside DuckDB-WASM in one Chromium run: npm run bench -- [--rows N] [--seed N] [--only NAME,NAME]
// It exits with 1 if any answer differs.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { availableParallelism, machine, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { launch } from './browser.mjs';
import { differenceOf, geometricMean, markdownTable, median, millis, times } from './figures.mjs';

const RUNS = 5;
const { rows, seed, only } = parseArgs({
  options: {
    rows: { type: 'string', default: '5000000' },
    seed: { type: 'string', default: '1' },
    only: { type: 'string' },
  },
}).values;

const folder = join(tmpdir(), `tastevin-bench-data-${rows}-${seed}`);
const [events, products] = ['events', 'products'].map((table) => join(folder, `${table}.csv`));
if (!existsSync(products)) execFileSync(process.execPath, ['tests/bench/generate.mjs', folder, rows, seed]);
const queries = JSON.parse(readFileSync('tests/bench/queries.json', 'utf8')).filter(
  ({ name }) => !only || only.split(',').includes(name),
);

async function measure(engine, sql) {
  const first = await engine.query(sql);
  const warm = [];
  while (warm.length < RUNS) warm.push((await engine.query(sql)).ms);
  return { rows: first.value, first: first.ms, warm: median(warm) };
}

function check(name, ours, theirs) {
  const difference = differenceOf(ours, theirs);
  if (!difference) return;
  console.error(`${name} DIFFERS: ${difference}`);
  process.exitCode = 1;
}

const browser = await launch();
try {
  const duck = await browser.open('duckdb');
  const duckLoad = await duck.load(events, 'events');
  await duck.load(products, 'products');
  const ours = await browser.open('tastevin');
  const ourLoad = await ours.load(events, 'events');
  await ours.load(products, 'products');

  const results = [];
  for (const { name, sql, duckdb = sql } of queries) {
    const our = await measure(ours, sql).catch((error) => {
      if (!error.message.includes('does not support')) throw error;
      console.error(`${name} is left out: it is not supported.`);
    });
    if (!our) continue;
    const their = await measure(duck, duckdb);
    check(name, our.rows, their.rows);
    results.push({ name, sql, our, their });
  }
  await Promise.all([ours.close(), duck.close()]);

  const reloaded = await browser.open('tastevin');
  for (const { name, sql, their } of results)
    check(`${name} after a reload`, (await reloaded.query(sql)).value, their.rows);

  const csvBytes = statSync(events).size;
  const speedUp = (run) => times(geometricMean(results.map(({ our, their }) => their[run] / our[run])));
  const lines = results.map(({ name, our, their }) => [
    name,
    ...['warm', 'first'].flatMap((run) => [millis(our[run]), millis(their[run]), times(their[run] / our[run])]),
  ]);
  console.log(
    `Chromium ${browser.version}, ${availableParallelism()} ${machine()} cores, ${rows} rows, seed ${seed}\n`,
  );
  console.log(
    markdownTable(
      ['query', 'warm ms', 'DuckDB', 'speed', 'first ms', 'DuckDB', 'speed'],
      [...lines, ['geometric mean', '', '', speedUp('warm'), '', '', speedUp('first')]],
    ),
  );
  console.log(`\nLoad: ${millis(ourLoad.ms)} ms against ${millis(duckLoad.ms)} (${times(duckLoad.ms / ourLoad.ms)})`);
  console.log(`Stored: ${millis(ourLoad.value / 1e6)} MB for ${millis(csvBytes / 1e6)} MB of CSV`);
} finally {
  await browser.close();
}
