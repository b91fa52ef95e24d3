import { test, watchProblems, type Site } from './support.ts';
import { expect, Playground } from './ui-support.ts';

const embedded = (site: Site, attributes = '', policy?: string) =>
  site.embedding(
    `<script type="module" src="${site.cdn}tastevin-elements.js"></script>
    <tastevin-playground ${attributes}></tastevin-playground>`,
    policy,
  );

test('the element works from a second origin, under a policy with no eval or inline style', async ({ page, site }) => {
  const problems = watchProblems(page);
  const origins = new Set<string>();
  page.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(embedded(site));
  await page.evaluate(() => addEventListener('keydown', (event) => event.key === 's' && event.preventDefault()));
  const ui = new Playground(page);
  await ui.load();
  await ui.editor().clear();
  // The page's own shortcut must not swallow the s.
  await page.keyboard.type('select MAX(age) from people ');
  await ui.button('Run').click();
  await expect(ui.cells).toHaveText(['85']);
  await expect(page.locator('.cm-editor')).toHaveCSS('font-size', '13px');
  await ui.button('Manage people').click();
  await expect(ui.editor('Schema JSON')).toContainText('"schemaName": "people"');
  expect(problems).toEqual([]);
  expect(origins).toEqual(new Set([new URL(page.url()).origin, new URL(site.cdn).origin]));
});

test('moving the element keeps its tables, and removing it ends its workers', async ({ page, site }) => {
  await page.goto(embedded(site, 'storage="memory"'));
  const ui = new Playground(page);
  await ui.load();
  const element = await page.locator('tastevin-playground').elementHandle();
  await element!.evaluate((element) => document.body.prepend(element));
  await ui.run('SELECT COUNT(*) FROM people');
  await expect(ui.cells).toHaveText(['2']);
  // Each worker holds a lock while it lives. Playwright's own list keeps some that have ended.
  const locksHeld = () => page.evaluate(async () => (await navigator.locks.query()).held!.length);
  expect(await locksHeld()).toBeGreaterThan(1);
  await element!.evaluate((element) => element.remove());
  await expect.poll(locksHeld).toBe(0);
  await element!.evaluate((element) => document.body.append(element));
  await expect(ui.button('Choose files')).toBeVisible();
});

test('a page whose policy forbids workers is told why nothing starts', async ({ page, site }) => {
  await page.goto(embedded(site, '', `script-src ${site.cdn}; worker-src 'none'`));
  await expect(new Playground(page).alert).toContainText(/could not be opened.*worker-src/s);
});

test('the database attribute chooses the tables', async ({ page, site }) => {
  await page.goto(embedded(site, 'database="first"'));
  const ui = new Playground(page);
  const use = (name: string) =>
    page.locator('tastevin-playground').evaluate((element, name) => element.setAttribute('database', name), name);
  await ui.load();
  await use('second');
  await expect(ui.button('Choose files')).toBeVisible();
  await use('first');
  await expect(ui.button(/^people 2 rows/)).toBeVisible();
});
