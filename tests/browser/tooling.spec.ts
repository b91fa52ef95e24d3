import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, createServer } from 'vite';
import { loadNumbers, sumOf } from './actions.ts';
import { DIST, expect, files, listen, test, watchProblems } from './support.ts';

test('the dev server runs the app on loopback, and does not reload it during a first load', async ({ page }, info) => {
  const server = await createServer({ cacheDir: info.outputPath('cache'), logLevel: 'warn', server: { watch: null } });
  await server.listen();
  try {
    expect(server.httpServer!.address()).toMatchObject({ address: '127.0.0.1' });
    const problems = watchProblems(page);
    await page.goto(server.resolvedUrls!.local[0]);
    await page.evaluate(async (url) => void (globalThis.db = await (await import(url)).open()), '/src/index.ts');
    await loadNumbers(page, 'dev_numbers', 3);
    await expect(page.locator('tastevin-playground').getByText('dev_numbers').first()).toBeVisible();
    expect([await sumOf(page, 'dev_numbers'), problems]).toEqual([6, []]);
  } finally {
    await server.close();
  }
});

test("the package works inside a site's own bundle, set up as docs/api.md says", async ({ page }, info) => {
  const root = info.outputPath();
  cpSync('package.json', join(root, 'node_modules/tastevin/package.json'));
  cpSync(DIST, join(root, 'node_modules/tastevin/dist'), { recursive: true });
  cpSync(DIST, join(root, 'public/vendor/tastevin'), { recursive: true });
  writeFileSync(join(root, 'package.json'), '{}');
  writeFileSync(
    join(root, 'index.html'),
    `<script type="module">
      import { open } from 'tastevin';
      open({ workerUrl: '/vendor/tastevin/tastevin-worker.js' }).then((db) => (globalThis.db = db));
    </script>`,
  );
  await build({ root, configFile: false, logLevel: 'warn' });
  const server = await listen(files(join(root, 'dist'), { '/': {} }));
  await page.goto(server.origin);
  await page.waitForFunction(() => globalThis.db);
  await loadNumbers(page, 't', 3);
  expect(await sumOf(page, 't')).toBe(6);
  server.close();
});
