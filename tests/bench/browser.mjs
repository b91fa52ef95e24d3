// One Chromium with a profile on disk, and pages in it that each hold an engine.
import { createReadStream, mkdtempSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { findChromium } from '../../scripts/find-chromium.mjs';

const TYPES = { '.js': 'text/javascript', '.wasm': 'application/wasm' };
const PAGE = '<!doctype html><input type="file" multiple><script type="module" src="/page/engines.js"></script>';

async function serve(folders) {
  const server = createServer((request, response) => {
    const [, mount, ...rest] = new URL(request.url, 'http://localhost').pathname.split('/');
    if (!mount) return response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    const file = folders[mount] && join(folders[mount], ...rest);
    if (!file || !statSync(file, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    response.writeHead(200, { 'content-type': TYPES[extname(file)], 'cache-control': 'max-age=3600' });
    createReadStream(file).pipe(response);
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return server;
}

export async function launch() {
  const scratch = mkdtempSync(join(tmpdir(), 'tastevin-bench-'));
  const lib = { entry: 'tests/bench/page/engines.js', formats: ['es'], fileName: 'engines' };
  await build({
    configFile: false,
    publicDir: false,
    logLevel: 'error',
    build: { lib, outDir: join(scratch, 'page') },
  });
  const server = await serve({
    app: process.env.TASTEVIN_DIST ?? 'dist',
    page: join(scratch, 'page'),
    duckdb: 'node_modules/@duckdb/duckdb-wasm/dist',
  });
  const context = await chromium.launchPersistentContext(join(scratch, 'profile'), {
    executablePath: findChromium(),
    args: ['--disable-background-networking'],
  });
  return {
    version: context.browser().version(),
    /** A new page with the engine started. Each call gives `{ ms, value }`. */
    async open(engine, options) {
      const page = await context.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/`);
      const call = (method, ...args) =>
        page.evaluate(([name, values]) => globalThis.bench[name](...values), [method, args]);
      return {
        startMs: (await call('start', engine, options)).ms,
        async load(path, table) {
          await page.setInputFiles('input', path);
          return call('load', table);
        },
        async tarballs(paths, schema, config) {
          await page.setInputFiles('input', paths);
          return call('tarballs', schema, config);
        },
        query: (sql) => call('query', sql),
        profile: (sql) => call('profile', sql),
        addIndexes: (table, indexConfig) => call('addIndexes', table, indexConfig),
        close: () => page.close(),
      };
    },
    async close() {
      await context.close();
      server.close();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}
