// One ingestion job, run by Pinot's own command and by ours, and the same work in Chromium:
// npm run bench:tarballs -- PINOT_ADMIN [--rows N] [--seed N]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, machine, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { launch } from './browser.mjs';
import { markdownTable, millis, times } from './figures.mjs';
import { workload } from './workloads.mjs';

const FILES = 4;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: 'string', default: '5000000' }, seed: { type: 'string', default: '1' } },
});
const { rows, seed } = values;
if (positionals.length !== 1) throw new Error('usage: npm run bench:tarballs -- PINOT_ADMIN [--rows N] [--seed N]');

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const fields = (types) => Object.entries(types).map(([name, dataType]) => ({ name, dataType }));
const SCHEMA = {
  schemaName: 'events',
  dimensionFieldSpecs: fields({
    userId: 'LONG',
    productId: 'INT',
    country: 'STRING',
    device: 'STRING',
    status: 'INT',
    url: 'STRING',
    searchTerm: 'STRING',
  }),
  metricFieldSpecs: fields({ quantity: 'INT', price: 'DOUBLE', latencyMs: 'DOUBLE' }),
  dateTimeFieldSpecs: [{ name: 'ts', dataType: 'LONG', format: '1:MILLISECONDS:EPOCH', granularity: '1:MILLISECONDS' }],
};
const CONFIG = {
  tableName: 'events',
  tableType: 'OFFLINE',
  segmentsConfig: { timeColumnName: 'ts', replication: '1' },
  tenants: {},
  tableIndexConfig: { nullHandlingEnabled: true },
  metadata: {},
};

/** Pinot builds one segment of each file, on one thread, so it needs several to use every core. */
function splitCsv(path, folder) {
  const bytes = readFileSync(path);
  const lineEnd = (from) => bytes.indexOf('\n', from) + 1;
  const cuts = Array.from({ length: FILES + 1 }, (_, i) => lineEnd(Math.floor(((bytes.length - 1) * i) / FILES)));
  mkdirSync(folder);
  return cuts.slice(1).map((end, i) => {
    const file = join(folder, `events-${i}.csv`);
    writeFileSync(file, Buffer.concat([bytes.subarray(0, cuts[0]), bytes.subarray(cuts[i], end)]));
    return file;
  });
}

/** The rows that a tarball's metadata declares, as the system's tar reads it. */
function rowsIn(tarball) {
  const metadata = execFileSync('tar', ['-xzOf', tarball, '--wildcards', '*/metadata.properties'], {
    encoding: 'utf8',
  });
  return Number(/^segment\.total\.docs = (\d+)/m.exec(metadata)[1]);
}

/** Timed from the start of the process to its end. */
function runJob(scratch, [command, ...args]) {
  const output = mkdtempSync(join(scratch, 'out-'));
  const uri = (path) => pathToFileURL(resolve(scratch, path)).href;
  const spec = {
    executionFrameworkSpec: {
      name: 'standalone',
      segmentGenerationJobRunnerClassName:
        'org.apache.pinot.plugin.ingestion.batch.standalone.SegmentGenerationJobRunner',
    },
    jobType: 'SegmentCreation',
    inputDirURI: uri('in'),
    outputDirURI: uri(output),
    segmentCreationJobParallelism: availableParallelism(),
    pinotFSSpecs: [{ scheme: 'file', className: 'org.apache.pinot.spi.filesystem.LocalPinotFS' }],
    recordReaderSpec: { dataFormat: 'csv', className: 'org.apache.pinot.plugin.inputformat.csv.CSVRecordReader' },
    tableSpec: { tableName: 'events', schemaURI: uri('schema.json'), tableConfigURI: uri('table.json') },
  };
  const specFile = join(scratch, 'job.yml');
  writeFileSync(specFile, JSON.stringify(spec, null, 2));
  const start = performance.now();
  execFileSync(command, [...args, 'LaunchDataIngestionJob', '-jobSpecFile', specFile], { maxBuffer: Infinity });
  const ms = performance.now() - start;
  const tarballs = readdirSync(output).map((name) => join(output, name));
  return { ms, sizes: tarballs.map((path) => statSync(path).size), rowCount: sum(tarballs.map(rowsIn)) };
}

/** Timed from the start of the load, which stores the rows in IndexedDB, to the last tarball. */
async function runInTab(files) {
  const browser = await launch();
  try {
    const tab = await browser.open('tastevin');
    const { ms, value: sizes } = await tab.tarballs(files, SCHEMA, CONFIG);
    return { ms, sizes, rowCount: Number((await tab.query('SELECT COUNT(*) FROM events')).value[0][0]) };
  } finally {
    await browser.close();
  }
}

const { events } = (await workload('events', rows, seed)).files;
const scratch = mkdtempSync(join(tmpdir(), 'tastevin-bench-'));
try {
  const files = splitCsv(events, join(scratch, 'in'));
  writeFileSync(join(scratch, 'schema.json'), JSON.stringify(SCHEMA));
  writeFileSync(join(scratch, 'table.json'), JSON.stringify(CONFIG));
  const cli = join(process.env.TASTEVIN_DIST ?? 'dist', 'cli/tastevin.js');
  const runs = {
    'pinot-admin': runJob(scratch, positionals),
    tastevin: runJob(scratch, [process.execPath, cli]),
    'Tastevin in Chromium': await runInTab(files),
  };

  const pinot = runs['pinot-admin'];
  const lines = Object.entries(runs).map(([name, run]) => {
    if (run.rowCount !== Number(rows)) throw new Error(`${name} wrote ${run.rowCount} rows.`);
    const bytes = sum(run.sizes);
    const sizes = [(bytes / 1e6).toFixed(1), `${(bytes / sum(pinot.sizes)).toFixed(2)}x`];
    return [name, millis(run.ms), times(pinot.ms / run.ms), String(run.sizes.length), ...sizes];
  });
  console.log(
    `Node ${process.versions.node}, ${availableParallelism()} ${machine()} cores, ${rows} rows, seed ${seed}\n`,
  );
  console.log(markdownTable(['job', 'ms', 'speed', 'tarballs', 'MB', 'size'], lines));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
