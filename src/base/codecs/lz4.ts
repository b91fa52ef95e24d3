import { createXXHash32 } from 'hash-wasm';
import { decompressBlock } from 'lz4js';
import { within } from './limit.ts';

/** No byte of a block stands for more than this many. */
const MAX_RATIO = 255;
/** How far back a block may point, also into the blocks before it. */
const WINDOW_BYTES = 1 << 16;
const [HAS_BLOCK_SUMS, HAS_SIZE, HAS_CONTENT_SUM] = [0x10, 0x08, 0x04];

export function decodeLz4Block(block: Uint8Array, maxBytes: number): Uint8Array {
  const bytes = new Uint8Array(Math.min(maxBytes, MAX_RATIO * block.length));
  return within(bytes, decompressBlock(block, bytes, 0, block.length, 0), bytes.length);
}

/** Decodes one frame a block at a time, where lz4js would hold all of it. */
export async function* decodeLz4Frame(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const take = takerOf(chunks[Symbol.asyncIterator]());
  const word = async (): Promise<number> => new DataView((await take(4)).buffer).getUint32(0, true);
  const [flags, sizeCode] = (await take(6)).subarray(4);
  await take(flags & HAS_SIZE ? 9 : 1);
  const window = new Uint8Array(WINDOW_BYTES + (1 << (8 + 2 * ((sizeCode >> 4) & 7))));
  const hasher = await createXXHash32();

  for (let header = await word(); header !== 0; header = await word()) {
    const [size, isStored] = [header & 0x7fff_ffff, header >>> 31];
    if (size > window.length - WINDOW_BYTES) throw new Error('a block is too long');
    const block = await take(size);
    if (flags & HAS_BLOCK_SUMS) await word();
    if (isStored) window.set(block, WINDOW_BYTES);
    const end = isStored ? WINDOW_BYTES + size : decompressBlock(block, window, 0, size, WINDOW_BYTES);
    const bytes = within(window, end, window.length).slice(WINDOW_BYTES);
    window.copyWithin(0, end - WINDOW_BYTES, end);
    hasher.update(bytes);
    yield bytes;
  }
  if (flags & HAS_CONTENT_SUM && (await word()) !== parseInt(hasher.digest(), 16)) throw new Error('wrong checksum');
}

function takerOf(chunks: AsyncIterator<Uint8Array, void>): (count: number) => Promise<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  return async (count) => {
    const bytes = new Uint8Array(count);
    for (let at = 0; at < count;) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) throw new Error('unexpected end');
        rest = next.value;
      }
      const part = rest.subarray(0, count - at);
      bytes.set(part, at);
      at += part.length;
      rest = rest.subarray(part.length);
    }
    return bytes;
  };
}
