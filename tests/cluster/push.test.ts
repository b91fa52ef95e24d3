import { describe, expect, onTestFinished, test } from 'vitest';
import { openTestDatabase } from '../support/database.ts';
import { standInCluster } from './stand-in.ts';
import { cityFiles, csv, defineTable, plainConfig, plainSchema, runJob } from './tables.ts';

const controller = 'http://pinot.test:9000';
const QUICK = { controller, pushRetryIntervalMillis: 0 };
const isUpload = ({ url }: Request) => url.includes('/v2/segments');

async function open(answer?: Parameters<typeof standInCluster>[0]) {
  const cluster = standInCluster(answer);
  const db = await openTestDatabase({ fetch: (url, init) => cluster.fetch(new Request(url, init)) });
  onTestFinished(() => db.close());
  return {
    db,
    ...cluster,
    writes: () => cluster.requests.filter(({ method, url }) => method !== 'GET' && !/validate|sql/.test(url)),
  };
}

test('each segment is reported through its states, and a second push sends nothing', async () => {
  const { db, writes } = await open();
  const { segments } = await db.load(cityFiles('Lyon', 'Oslo'), { table: 't' });
  const states: string[] = [];
  await db.push('t', {
    controller,
    onProgress: ({ segment }) => segment?.name === segments[1] && states.push(segment.state),
  });
  expect(states).toEqual(['waiting', 'exporting', 'uploading', 'loading', 'served']);
  expect(writes()).toHaveLength(4);
  expect((await db.push('t', { controller })).segments.map(({ state }) => state)).toEqual(['unchanged', 'unchanged']);
  expect(writes()).toHaveLength(4);
});

test.each([
  [401, 'UNAUTHORIZED', 1],
  [403, 'FORBIDDEN', 1],
  [409, 'CONFLICT', 1],
  [413, 'CLUSTER_ERROR', 1],
  [429, 'CLUSTER_ERROR', 3],
  [503, 'CLUSTER_ERROR', 3],
])('a %i is %s after %i attempts, and echoed credentials are masked', async (status, code, attempts) => {
  const echo = (request) => Response.json({ error: `Bad ${request.headers.get('authorization')}` }, { status });
  const { db, requests } = await open((request) => (isUpload(request) ? echo(request) : undefined));
  await db.load(cityFiles('Lyon'), { table: 't' });
  const pushing = db.push('t', { ...QUICK, pushAttempts: 3, auth: { token: 'sesame' } });
  await expect(pushing).rejects.toMatchObject({ code, message: expect.stringContaining('"Bad Bearer *****"') });
  expect(requests.filter(isUpload)).toHaveLength(attempts);
});

test.each([
  [{ token: ' abc\n' }, 'Bearer abc'],
  [{ token: 'Basic YTpi' }, 'Basic YTpi'],
  [{ user: 'é', password: 'a:b' }, 'Basic w6k6YTpi'],
])('%j goes to the connected controller alone, and only while it is connected', async (auth, header) => {
  const { db, requests } = await open();
  await db.cluster.connect({ controller: ' pinot.test:9000/#/query ', auth });
  const sent = async (options?) => (await db.cluster.info(options), requests.at(-1)!.headers.get('authorization'));
  expect([await sent(), await sent({ controller }), await sent({ controller: 'other.test' })]).toEqual([
    header,
    header,
    null,
  ]);
  await db.cluster.disconnect();
  expect(await sent({ controller })).toBe(null);
  await expect(db.cluster.info()).rejects.toThrow('No cluster is connected');
});

test.each([
  [{ controller: 'http://me:sesame@pinot.test' }, /user or password in it/],
  [{ controller: 'ftp://pinot.test' }, /not an HTTP URL/],
  [{ controler: controller }, /no option "controler"/],
  [{ controller, pushParallelism: 0 }, /from 1 to 64/],
  [{ controller, auth: { token: 'sesame\r\nX: y' } }, /line break/],
])('%j is refused before any request', async (options, cause) => {
  const { db, requests } = await open();
  await db.load(cityFiles('Lyon'), { table: 't' });
  const error = await db.push('t', options).catch((reason) => reason);
  expect(error).toMatchObject({ code: 'INVALID_CONFIG', message: expect.stringMatching(cause) });
  expect(error.message).not.toContain('sesame');
  expect(requests).toEqual([]);
});

describe('what a server could not load is caught before the upload', () => {
  const time = {
    dateTimeFieldSpecs: [{ name: 'x', dataType: 'TIMESTAMP', format: 'TIMESTAMP', granularity: '1:DAYS' }],
  };
  const decimal = { metricFieldSpecs: [{ name: 'x', dataType: 'BIG_DECIMAL' }] };
  test.each([
    [
      time,
      { tableIndexConfig: { bloomFilterColumns: ['x'] } },
      /bloom filter on "x", a TIMESTAMP.*bloomFilterColumns\[0\]/,
    ],
    [decimal, { fieldConfigList: [{ name: 'x', indexes: { bloom: {} } }] }, /bloom filter on "x", a BIG_DECIMAL/],
    [decimal, { tableIndexConfig: { rangeIndexColumns: ['x'], noDictionaryColumns: ['x'] } }, /range index/],
    [time, { segmentsConfig: { replication: '1', timeColumnName: 'x' } }, /not within 1971 to 2070/],
  ])('%#', async (schema, config, cause) => {
    const { db, requests } = await open();
    await defineTable(db, 't', config, schema);
    await db.load(new Blob(['city,visits,x\nLyon,1,1000\n']), { table: 't' });
    await expect(db.push('t', { controller })).rejects.toThrow(cause);
    expect(requests.filter(isUpload)).toEqual([]);
  });

  test('text that is not JSON, under a JSON index that no reload has built', async () => {
    const { db, requests } = await open();
    await defineTable(db, 't');
    await db.load(cityFiles('Lyon'), { table: 't' });
    const body = JSON.stringify(plainConfig('t', { tableIndexConfig: { jsonIndexColumns: ['city'] } }));
    await db.fetch('/tables/t', { method: 'PUT', body });
    await expect(db.push('t', { controller })).rejects.toThrow(/holds "Lyon", which is not JSON/);
    expect(requests.filter(isUpload)).toEqual([]);
  });

  test('a semicolon in the name of the table', async () => {
    const { db, writes } = await open();
    await db.load(cityFiles('Lyon'), { table: 'a;b' });
    await expect(db.push('a;b', { controller })).rejects.toThrow('";" in its name');
    expect(writes()).toEqual([]);
  });

  test("a column of another type than the cluster's", async () => {
    const { db, schemas, writes } = await open();
    schemas.set('t', plainSchema('t', { dimensionFieldSpecs: [{ name: 'visits', dataType: 'LONG' }] }));
    await db.load(cityFiles('Lyon'), { table: 't' });
    await expect(db.push('t', { controller, definitions: 'keep' })).rejects.toThrow('INT here and LONG on the cluster');
    expect(writes()).toEqual([]);
  });
});

test("the credentials in a cluster's config are not shown or stored, and survive overwriting", async () => {
  const { db, configs } = await open();
  const withSettings = (customConfigs) => ({ metadata: { customConfigs } });
  await defineTable(db, 't', withSettings({ team: 'ours' }));
  await db.push('t', { controller });
  configs.set('t', plainConfig('t_OFFLINE', withSettings({ team: 'theirs', secretKey: 'sesame' })));
  await db.pull('t', { controller, table: 'copy' });
  const shown = [
    await db.planPush('t', { controller }),
    await db.cluster.table('t', { controller }),
    await (await db.fetch('/tables/copy')).text(),
  ];
  for (const one of shown) expect(JSON.stringify(one)).toMatch(/^(?!.*sesame).*theirs/);
  await db.push('t', { controller, definitions: 'overwrite' });
  expect(configs.get('t').metadata.customConfigs).toEqual({ team: 'ours', secretKey: 'sesame' });
});

test('a pull that fails changes nothing, and one can take chosen segments', async () => {
  let isBroken = true;
  const { db } = await open(({ url }) =>
    isBroken && url.endsWith('_1') ? new Response('', { status: 404 }) : undefined,
  );
  const { segments } = await db.load(cityFiles('Lyon', 'Oslo'), { table: 't' });
  await db.push('t', { controller });
  await expect(db.pull('t', { controller, mode: 'replace' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect((await db.query('SELECT city FROM t')).rowCount).toBe(2);
  isBroken = false;
  await db.pull('t', { controller, mode: 'replace', segments: [segments[1]] });
  expect((await db.query('SELECT city FROM t')).rows()).toEqual([['Oslo']]);
});

describe('a job', () => {
  const files = { '/in/a.csv': csv('Lyon') };
  const to = (controllerURI) => ({ pinotClusterSpecs: [{ controllerURI }] });

  test('reaches no host that the user has not connected', async () => {
    const { db, requests, writes } = await open();
    await defineTable(db, 't');
    expect(await runJob(db, 't', files)).toMatchObject({ exitCode: 0 });
    expect((await runJob(db, 't', files, to(controller))).output).toContain('until you connect that cluster');
    const tableSpec = { tableName: 't', schemaURI: `${controller}/schemas/t` };
    expect((await runJob(db, 't', files, { tableSpec })).output).toContain('until you connect that cluster');
    expect(requests).toEqual([]);

    await db.cluster.connect({ controller });
    expect((await runJob(db, 't', files)).output).toContain('The rows stayed in this database');
    expect(writes()).toEqual([]);
  });

  test('means the cluster by localhost:9000 once that is connected, and retries as pushJobSpec says', async () => {
    let refusals = 6;
    const busy = (request) => (isUpload(request) && refusals-- > 0 ? new Response('', { status: 503 }) : undefined);
    const { db, segments } = await open(busy);
    await defineTable(db, 't');
    await db.cluster.connect({ controller: 'http://127.0.0.1:9000' });
    const job = (pushAttempts) => runJob(db, 't', files, { pushJobSpec: { pushAttempts, pushRetryIntervalMillis: 0 } });
    expect(await job(2)).toMatchObject({ exitCode: 1, output: expect.stringContaining('503') });
    expect(refusals).toBe(4);
    expect(await job(5)).toMatchObject({ exitCode: 0 });
    expect([...segments.get('t')!.keys()]).toEqual(['t_OFFLINE_0']);
    expect((await db.query('SELECT * FROM t')).rowCount).toBe(0);
  });

  test('removes the parts that a file no longer has, from the cluster and the output folder', async () => {
    const { db, segments } = await open();
    await defineTable(db, 't');
    await db.cluster.connect({ controller });
    await runJob(db, 't', files, to(controller));
    segments.get('t')!.set('t_OFFLINE_0.part2', segments.get('t')!.get('t_OFFLINE_0')!);
    await runJob(db, 't', { '/out/t_OFFLINE_0.part2.tar.gz': 'stale', '/out/other.tar.gz': 'kept' }, to(controller));
    expect([...segments.get('t')!.keys()]).toEqual(['t_OFFLINE_0']);
    expect((await db.files.list('/out')).map(({ path }) => path)).toEqual([
      '/out/other.tar.gz',
      '/out/t_OFFLINE_0.tar.gz',
    ]);
  });
});
