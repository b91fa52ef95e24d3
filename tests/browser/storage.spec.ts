import type { BrowserContext, Page } from '@playwright/test';
import type { OpenOptions } from '../../src/protocol/api.ts';
import { bufferCount, dropTable, loadNumbers, sumOf, sumUpTo } from './actions.ts';
import { test as base, expect, openDatabase } from './support.ts';

interface Profile {
  /** Starts the browser if it is not running. `prepare` runs before the database is opened. */
  openTab(options?: OpenOptions, prepare?: (page: Page) => Promise<unknown>): Promise<Page>;
  quit(): Promise<void>;
}

// Playwright's own contexts keep IndexedDB in memory. These tests want the disk.
const test = base.extend<{ profile: Profile }>({
  profile: async ({ playwright, launchOptions, site }, use, testInfo) => {
    let context: BrowserContext | undefined;
    const profile: Profile = {
      async openTab(options, prepare) {
        context ??= await playwright.chromium.launchPersistentContext(testInfo.outputPath('profile'), launchOptions);
        const page = await context.newPage();
        await page.goto(site.blank);
        await prepare?.(page);
        await openDatabase(page, site.app, options);
        return page;
      },
      async quit() {
        await context?.close();
        context = undefined;
      },
    };
    await use(profile);
    await profile.quit();
  },
});

const withQuota = (quotaSize: number) => async (page: Page) => {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(page.url()).origin, quotaSize });
};

test('tables and files survive a reload and a restart', async ({ profile, site }) => {
  let page = await profile.openTab();
  await loadNumbers(page, 't', 50_000);
  await page.evaluate(() => db.files.write('/notes.txt', 'kept'));
  await page.reload();
  await openDatabase(page, site.app);
  expect(await sumOf(page, 't')).toBe(sumUpTo(50_000));

  await profile.quit();
  page = await profile.openTab();
  expect(await sumOf(page, 't')).toBe(sumUpTo(50_000));
  expect(await page.evaluate(async () => (await db.files.read('/notes.txt')).text())).toBe('kept');
  expect(await sumOf(await profile.openTab({ name: 'other' }), 't')).toBe('UNKNOWN_TABLE');
});

test('memory storage keeps nothing', async ({ profile }) => {
  const page = await profile.openTab({ storage: 'memory' });
  await loadNumbers(page, 't', 50_000);
  expect(await sumOf(page, 't')).toBe(sumUpTo(50_000));
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
  expect(await sumOf(await profile.openTab({ storage: 'memory' }), 't')).toBe('UNKNOWN_TABLE');
});

test('two tabs see, hear of and add to the same table', async ({ profile }) => {
  const tabs = [await profile.openTab(), await profile.openTab()];
  const heard = await tabs[1].evaluateHandle(() => ({ change: new Promise<void>((resolve) => db.onChange(resolve)) }));
  await loadNumbers(tabs[0], 't', 100);
  await heard.evaluate(({ change }) => change);
  expect(await sumOf(tabs[1], 't')).toBe(sumUpTo(100));

  const errors = await Promise.all([...tabs, ...tabs].map((tab) => loadNumbers(tab, 't', 100)));
  expect(errors).toEqual([null, null, null, null]);
  for (const tab of tabs) expect(await sumOf(tab, 't')).toBe(5 * sumUpTo(100));

  await dropTable(tabs[1], 't');
  expect(await sumOf(tabs[0], 't')).toBe('UNKNOWN_TABLE');
  await expect.poll(() => bufferCount(tabs[0])).toBe(0);
});

test('a tab that queries while another replaces the rows sees only whole loads', async ({ profile }) => {
  const [writer, reader] = [await profile.openTab(), await profile.openTab()];
  const replaceWith = (value: number) =>
    writer.evaluate(async (value) => {
      const file = new Blob([`n\n${`${value}\n`.repeat(1000)}`]);
      await db.load([file, file, file], { table: 't', mode: 'replace' });
    }, value);
  await replaceWith(1);
  const watching = reader.evaluate(async () => {
    const sums = new Set<number>();
    while (!sums.has(30_000)) sums.add(Number((await db.query('SELECT SUM(n) FROM t')).rows()[0][0]));
    return [...sums];
  });
  for (let value = 2; value <= 10; value++) await replaceWith(value);
  const sums = await watching;
  expect(sums.length).toBeGreaterThan(2);
  expect(sums.filter((sum) => sum % 3000 !== 0)).toEqual([]);
});

test('what a closed tab was writing is swept', async ({ profile }) => {
  const doomed = await profile.openTab();
  await loadNumbers(doomed, 't', 10);
  const buffers = await bufferCount(doomed);
  // Keeping the catalog busy stops the next load between its buffers and its commit.
  const blocker = await profile.openTab();
  await blocker.evaluate(async () => {
    const request = indexedDB.open('tastevin');
    await new Promise((resolve) => (request.onsuccess = resolve));
    const catalog = request.result.transaction('catalog', 'readwrite').objectStore('catalog');
    const spin = () => void (catalog.count().onsuccess = spin);
    spin();
  });
  loadNumbers(doomed, 't', 10).catch(() => {});
  await expect.poll(() => bufferCount(blocker)).toBeGreaterThan(buffers);
  await doomed.close();
  await blocker.close();

  const page = await profile.openTab();
  await expect.poll(() => bufferCount(page)).toBe(buffers);
  expect(await sumOf(page, 't')).toBe(sumUpTo(10));
});

test('a load that does not fit says so and leaves the tables as they were', async ({ profile }) => {
  const page = await profile.openTab({}, withQuota(1_000_000));
  await loadNumbers(page, 't', 100);
  const buffers = await bufferCount(page);
  for (const table of ['t', 'fresh']) {
    expect(await loadNumbers(page, table, 200_000)).toEqual({
      code: 'STORAGE_FULL',
      message: expect.stringContaining('no room left'),
    });
  }
  expect([await sumOf(page, 't'), await sumOf(page, 'fresh')]).toEqual([sumUpTo(100), 'UNKNOWN_TABLE']);
  expect(await bufferCount(page)).toBe(buffers);
  expect(await loadNumbers(page, 't', 100)).toBeNull();
});

test('a database that is over its quota can be queried, and a drop makes room', async ({ profile }) => {
  await loadNumbers(await profile.openTab(), 'large', 200_000);
  await profile.quit();
  const page = await profile.openTab({}, withQuota(1_000_000));
  expect(await sumOf(page, 'large')).toBe(sumUpTo(200_000));
  expect((await loadNumbers(page, 'small', 10))?.code).toBe('STORAGE_FULL');
  expect(await dropTable(page, 'large')).toBe(200);
  expect(await bufferCount(page)).toBe(0);
  await expect.poll(() => loadNumbers(page, 'small', 10)).toBeNull();
});

test('deleting the database is not blocked, and later calls say what happened', async ({ profile }) => {
  const page = await profile.openTab();
  await loadNumbers(page, 't', 10);
  await page.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase('tastevin').onsuccess = resolve)));
  expect(await sumOf(page, 't')).toBe('STORAGE_UNAVAILABLE');
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);
});
