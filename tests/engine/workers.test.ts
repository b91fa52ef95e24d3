import { expect, onTestFinished, test, vi } from 'vitest';
import type { QueryWorkerApi } from '../../src/exec/query-worker.ts';
import { MemoryBackend } from '../../src/store/memory-backend.ts';
import { gate, storedSegmentCount } from '../store/support.ts';
import { openTestDatabase } from '../support/database.ts';
import type { LocalLink } from '../support/local-link.ts';

const FILE = new Blob(['n\n1\n2\n3\n']);
const SUM = 'SELECT SUM(n) FROM t WHERE n > 1';

/** A database with a table, whose store can be made to stall when it next touches a buffer. */
async function stallable() {
  const backend = new MemoryBackend();
  const links = { query: [] as LocalLink[], ingest: [] as LocalLink[] };
  const db = await openTestDatabase({ backend, workers: 1, onWorker: (role, link) => links[role].push(link) });
  onTestFinished(() => db.close());
  await db.load(FILE, { table: 't' });
  const stall = (method: 'get' | 'write') => {
    const [reached, resumed] = [gate(), gate()];
    const original = backend[method].bind(backend) as (...args: unknown[]) => Promise<never>;
    const spy = vi.spyOn(backend, method).mockImplementation(async (...args: unknown[]) => {
      const result = await original(...args);
      if (!JSON.stringify(args[0]).includes('"buffers"')) return result;
      spy.mockRestore();
      reached.open();
      return resumed.opened.then(() => result);
    });
    return { reached: reached.opened, resume: resumed.open };
  };
  const sum = async () => Number((await db.query(SUM)).rows()[0][0]);
  return { db, backend, links, stall, sum };
}

test('a running query can be cancelled, and the next is right', async () => {
  const { db, stall, sum } = await stallable();
  const [{ reached, resume }, controller] = [stall('get'), new AbortController()];
  const query = db.query(SUM, { signal: controller.signal });
  await reached;
  controller.abort();
  await expect(query).rejects.toMatchObject({ code: 'CANCELLED' });
  resume();
  expect(await sum()).toBe(5);
});

test('timeoutMs ends a query, unless it is very long', async () => {
  const { db, stall } = await stallable();
  const { resume } = stall('get');
  await expect(db.query(SUM, { options: { timeoutMs: 20 } })).rejects.toMatchObject({ code: 'TIMEOUT' });
  setTimeout(resume, 20);
  expect((await db.query(SUM, { options: { timeoutMs: 2 ** 40 } })).rowCount).toBe(1);
});

test('a query whose worker dies rejects, and the next has a new worker', async () => {
  const { db, links, stall, sum } = await stallable();
  const { reached } = stall('get');
  const query = db.query(SUM);
  await reached;
  links.query[0].kill();
  await expect(query).rejects.toMatchObject({ code: 'WORKER_FAILED' });
  expect([await sum(), links.query.length]).toEqual([5, 2]);
});

test.each([
  ['WORKER_FAILED', (link: LocalLink) => link.kill()],
  ['CANCELLED', (_: LocalLink, controller: AbortController) => controller.abort()],
])('a load that ends with %s leaves nothing behind, and the next works', async (code, stop) => {
  const { db, backend, links, stall, sum } = await stallable();
  const [{ reached, resume }, controller] = [stall('write'), new AbortController()];
  const load = db.load(FILE, { table: 't', signal: controller.signal });
  await reached;
  stop(links.ingest[0], controller);
  setTimeout(resume, 20);
  await expect(load).rejects.toMatchObject({ code });
  expect([await sum(), await storedSegmentCount(backend)]).toEqual([5, 1]);
  await db.load(FILE, { table: 't' });
  expect(await sum()).toBe(10);
});

test('a load that waits its turn can be cancelled without harm to the one before it', async () => {
  const { db, stall, sum } = await stallable();
  const { reached, resume } = stall('write');
  const first = db.load(FILE, { table: 't' });
  await reached;
  const second = db.load(FILE, { table: 't', signal: AbortSignal.timeout(20) });
  await expect(second).rejects.toMatchObject({ code: 'CANCELLED' });
  expect(await sum()).toBe(5);
  resume();
  await first;
  expect(await sum()).toBe(10);
});

test('workers are told to forget a dropped table', async () => {
  const { db, links, sum } = await stallable();
  await sum();
  const retain = vi.spyOn(links.query[0].api as QueryWorkerApi, 'retain');
  await db.fetch('/tables/t', { method: 'DELETE' });
  await expect.poll(() => retain.mock.lastCall).toEqual([[]]);
});

test('a load of more files than there are workers ends', async () => {
  const { db, sum } = await stallable();
  await db.load([FILE, FILE, FILE], { table: 't' });
  expect(await sum()).toBe(20);
});
