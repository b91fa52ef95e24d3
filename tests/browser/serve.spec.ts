import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { loadNumbers, sumOf } from './actions.ts';
import { DIST, expect, test, watchProblems } from './support.ts';

test('tastevin serve hosts the built app', async ({ page }) => {
  const server = spawn(process.execPath, [join(DIST, 'cli/tastevin.js'), 'serve', '--port', '0']);
  try {
    const [greeting] = await once(server.stdout, 'data');
    const problems = watchProblems(page);
    await page.goto(/http:\S+/.exec(String(greeting))![0]);
    await page.evaluate(async (url) => void (globalThis.db = await (await import(url)).open()), '/tastevin.js');
    await loadNumbers(page, 'served_numbers', 3);
    await expect(page.locator('tastevin-playground').getByText('served_numbers').first()).toBeVisible();
    expect([await sumOf(page, 'served_numbers'), problems]).toEqual([6, []]);
  } finally {
    server.kill();
  }
});
