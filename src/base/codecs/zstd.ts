import { decompress, Decompress } from 'fzstd';
import { within } from './limit.ts';

export function decodeZstdBlock(block: Uint8Array, maxBytes: number): Uint8Array {
  const bytes = decompress(block);
  return within(bytes, bytes.length, maxBytes);
}

export async function* decodeZstdFrames(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array, void> {
  const decoded: Uint8Array[] = [];
  const decoder = new Decompress((bytes) => void decoded.push(bytes));
  for await (const chunk of chunks) {
    decoder.push(chunk);
    yield* decoded.splice(0);
  }
  decoder.push(new Uint8Array(), true);
  yield* decoded;
}
