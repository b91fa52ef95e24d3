import { expect, test } from 'vitest';
import { blobSource } from '../../src/ingest/source/blob-source.ts';

const BYTES = Buffer.from(Uint32Array.from({ length: 1_300_000 }, (_, i) => i).buffer);

/** A blob whose slices have another kind of stream, and may refuse to be read at all. */
function blobWith(stream: () => ReadableStream, arrayBuffer?: () => Promise<never>) {
  const blob = new Blob([BYTES]);
  const slice = (start, end) => Object.assign(blob.slice(start, end), { stream }, arrayBuffer && { arrayBuffer });
  return { size: blob.size, slice } as unknown as Blob;
}

const failing = () => new ReadableStream({ type: 'bytes', pull: (stream) => stream.error(new Error('network')) });

async function readAll(blob: Blob, start: number, likelyEnd: number) {
  const chunks: Buffer[] = [];
  for await (const chunk of blobSource(blob).chunks(start, likelyEnd)) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

test.each([
  ['a byte stream', new Blob([BYTES])],
  ['a stream that takes no buffer', blobWith(() => new ReadableStream())],
  ['a stream that fails', blobWith(failing)],
])('gives every byte to the very end from a blob with %s', async (_, blob) => {
  for (const likelyEnd of [0, 4_500_001, Infinity]) {
    expect((await readAll(blob, 3, likelyEnd)).equals(BYTES.subarray(3))).toBe(true);
  }
});

test('says why a file cannot be read', async () => {
  const blob = blobWith(failing, () => Promise.reject(new Error('it has changed')));
  await expect(readAll(blob, 0, Infinity)).rejects.toThrow('The file cannot be read (it has changed)');
});
