import { readFileSync } from 'node:fs';
import { listen } from './support.ts';
import { expect, test as base } from './ui-support.ts';

type Reply = [status: number, body?: unknown] | 'never';

/** A controller that only gives the replies set for it. Whole pushes are tested on real Pinot, in tests/interop. */
class Scripted {
  url = '';
  allowsCors = true;
  readonly replies: Record<string, Reply> = { 'GET /tables': [200, { tables: ['trips'] }] };
  readonly seen: { call: string; authorization?: string; body: string }[] = [];

  get writes() {
    return this.seen.map(({ call }) => call).filter((call) => !/^GET|validate$/.test(call));
  }
}

const test = base.extend<{ pinot: Scripted }>({
  pinot: async ({ ui, site }, use) => {
    const pinot = new Scripted();
    const server = await listen(async (request, response) => {
      for (const allowed of pinot.allowsCors ? ['origin', 'methods'] : [])
        response.setHeader(`access-control-allow-${allowed}`, '*');
      response.setHeader('access-control-allow-headers', 'authorization, content-type');
      if (request.method === 'OPTIONS') return void response.end();
      const call = `${request.method} ${request.url!.split('?')[0]}`;
      const body = Buffer.concat(await request.toArray().catch(() => [])).toString();
      pinot.seen.push({ call, authorization: request.headers.authorization, body });
      const reply = pinot.replies[call] ?? [404];
      if (reply !== 'never') response.writeHead(reply[0]).end(JSON.stringify(reply[1] ?? {}));
    });
    pinot.url = server.origin;
    // The strict content policy lets no cluster in.
    await ui.page.goto(site.app);
    await use(pinot);
    server.close();
  },
});

test('failures are told apart, and credentials reach the cluster and nothing else', async ({ ui, page, pinot }) => {
  await ui.load();
  await ui.button('Cluster').click();
  const listing = pinot.replies['GET /tables'];
  pinot.replies['GET /tables'] = [401];
  await ui.connect(pinot.url);
  await expect(ui.alert.getByRole('heading')).toContainText('401');
  await expect(ui.editor('User')).toBeVisible();
  pinot.replies['GET /tables'] = [403];
  await ui.connect(pinot.url, { token: 'sesame' });
  await expect(ui.alert.getByRole('heading')).toContainText('403');
  expect(pinot.seen.at(-1)?.authorization).toBe('Bearer sesame');
  await ui.expectAccessible();

  pinot.allowsCors = false;
  await ui.button('Connect').click();
  await expect(ui.alert.getByRole('heading')).toContainText('CORS');
  await ui.button('Export people…').click();
  await expect(page.getByRole('list', { name: 'Files' }).getByRole('listitem')).toHaveCount(3);
  const commands = page.getByText('/v2/segments?tableName=people');
  await expect(commands).toContainText(pinot.url);
  await expect(commands).not.toContainText('sesame');
  await ui.expectAccessible();

  pinot.allowsCors = true;
  pinot.replies['GET /tables'] = listing;
  await ui.connect(pinot.url, { user: 'ada', password: 'sesame' });
  await expect(page.getByText('Not on the cluster')).toBeVisible();
  const encoded = btoa('ada:sesame');
  expect(pinot.seen.at(-1)?.authorization).toBe(`Basic ${encoded}`);
  expect(pinot.writes).toEqual([]);
  const stored = JSON.stringify([page.url(), await page.context().storageState({ indexedDB: true })]);
  expect(stored).toContain('people');
  expect(stored).not.toMatch(new RegExp(`sesame|${encoded}`));
  await page.reload();
  await ui.button('Cluster').click();
  await expect(ui.button('Connect')).toBeVisible();
});

test('a push asks before it overwrites, stops, resumes, and changes the header', async ({ ui, page, pinot }) => {
  const dimensionFieldSpecs = [{ name: 'name', dataType: 'STRING' }];
  pinot.replies['GET /schemas/people'] = [200, { schemaName: 'people', dimensionFieldSpecs }];
  pinot.replies['POST /tables'] = [200];
  pinot.replies['POST /v2/segments'] = 'never';
  await ui.load();
  await ui.button('Cluster').click();
  await ui.connect(pinot.url);
  await ui.button('Push people…').click();
  await expect(page.getByRole('table', { name: 'Differences in the schema' })).toContainText('$.columns.age');
  await ui.button('Push table').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(ui.button('Push table')).toBeVisible();
  expect(pinot.writes).toEqual([]);
  await expect(page.getByText('Stored in this browser only')).toBeVisible();

  await ui.button('Push table').click();
  await ui.button(/^Keep the cluster’s/).click();
  await expect.poll(() => pinot.writes).toEqual(['POST /tables', 'POST /v2/segments']);
  await expect(page.getByRole('list', { name: 'Segment states' })).toContainText('Uploading');
  await expect(page.getByText('1 table also on a cluster')).toBeVisible();
  await page.emulateMedia({ colorScheme: 'dark' });
  await ui.expectAccessible();
  await ui.button('Cancel').click();
  pinot.replies['POST /v2/segments'] = [403];
  await ui.button('Resume').click();
  await ui.button(/^Keep the cluster’s/).click();
  await expect(ui.alert).toContainText('403');
  await expect(page.getByRole('list', { name: 'Segment states' })).toContainText('Failed');
  await page.setViewportSize({ width: 360, height: 740 });
  await ui.expectAccessible();
  expect(await page.locator('.main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
});

test('the console sends a query only when told to, and marks where answers differ', async ({ ui, page, pinot }) => {
  const dataSchema = { columnNames: ['age', 'name'], columnDataTypes: ['INT', 'STRING'] };
  const rows = Object.entries({ Grace: 85, Ada: 37 }).map(([name, age]) => [age, name]);
  pinot.replies['POST /sql'] = [200, { resultTable: { dataSchema, rows }, numGroupsLimitReached: true }];
  await ui.load();
  await expect(ui.button('Both')).toBeHidden();
  await ui.button('Cluster').click();
  await ui.connect(pinot.url);
  await expect(ui.button('Pull trips')).toBeVisible();
  await ui.expectAccessible();
  await ui.button('SQL console').click();
  await ui.run('SELECT COUNT(*) FROM people');
  await expect(ui.cells).toHaveText(['2']);
  expect(pinot.writes).toEqual([]);

  await ui.button('Both').click();
  await ui.run('SELECT * FROM people');
  await expect(page.getByRole('region', { name: 'Differences' }).getByRole('mark')).toHaveText(['36', '37']);
  await expect(page.getByText('The cluster’s answer is partial')).toBeVisible();
  expect(pinot.seen.at(-1)?.body).toContain('enableNullHandling=true');
  await ui.expectAccessible();
  await ui.button('Cluster’s answer').click();
  await expect(ui.cells).toHaveText(['85', 'Grace', '37', 'Ada']);

  await ui.button(/^Cluster 127/).click();
  await ui.button('Disconnect').click();
  await ui.button('SQL console').click();
  await ui.run('SELECT COUNT(*) FROM people');
  await expect(ui.cells).toHaveText(['2']);
  expect(pinot.writes).toEqual(['POST /sql']);
});

test('a downloaded segment makes its table again', async ({ ui, page }) => {
  await ui.load();
  await ui.button('Manage people').click();
  await ui.button('Segments').click();
  const [download] = await Promise.all([page.waitForEvent('download'), ui.button(/^Download people_/).click()]);
  await ui.button('Delete').click();
  await ui.button('Delete table').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), ui.button('Choose files').click()]);
  const buffer = readFileSync(await download.path());
  await chooser.setFiles({ name: download.suggestedFilename(), mimeType: 'application/gzip', buffer });
  await expect(page.getByRole('heading', { name: 'Loaded 2 rows into people', exact: true })).toBeVisible();
  await ui.run('SELECT name, age FROM people ORDER BY age');
  await expect(ui.cells).toHaveText(['Ada', '36', 'Grace', '85']);
});
