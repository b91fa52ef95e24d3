import { expect, test } from 'vitest';
import { toInputs } from '../../src/engine/sources.ts';

const { signal } = new AbortController();
const SIGNED = 'https://user:secret@files.test/in/a%20b.csv?signature=secret';

test('a download is named by the last step of its path', async () => {
  const [{ name, blob }] = await toInputs([{ url: SIGNED }], async () => new Response('n\n1'), signal);
  expect([name, await blob.text()]).toEqual(['a b.csv', 'n\n1']);
});

test.each([
  ['NOT_FOUND', async () => new Response('', { status: 404 })],
  ['NETWORK', async () => new Response('', { status: 403 })],
  ['NETWORK', (url: string) => Promise.reject(new TypeError(`Cannot fetch ${url}`))],
  ['NETWORK', async () => new Response(new ReadableStream({ pull: (body) => body.error(new Error('cut off')) }))],
])('a failed download is %s, and names the file but no credential', async (code, fetch) => {
  const error = await toInputs([{ url: SIGNED }], fetch, signal).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, place: { file: 'https://files.test/in/a%20b.csv' } });
  expect(error.message).not.toContain('secret');
});
