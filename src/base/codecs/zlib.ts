import { unzlibSync } from 'fflate';
import { within } from './limit.ts';

export function decodeZlibBlock(block: Uint8Array, maxBytes: number): Uint8Array {
  // fflate drops what does not fit, so only a spare byte tells that there was more.
  const bytes = unzlibSync(block, { out: new Uint8Array(maxBytes + 1) });
  return within(bytes, bytes.length, maxBytes);
}
