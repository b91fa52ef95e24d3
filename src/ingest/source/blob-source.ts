import { messageOf } from '../../base/errors.ts';
import { badInput, type ByteSource } from '../../spi/reader.ts';

/** Each read costs the browser a new pipe between its processes, so few large ones are much the cheapest. */
const LARGE_READ_BYTES = 16 << 20;
const SMALL_READ_BYTES = 1 << 18;

export function blobSource(blob: Blob): ByteSource {
  return {
    size: blob.size,
    async *chunks(start, likelyEnd) {
      const read = (at: number): Promise<Uint8Array> =>
        readBytes(blob, at, at + Math.max(SMALL_READ_BYTES, Math.min(LARGE_READ_BYTES, likelyEnd - at)));
      let ahead: Promise<Uint8Array> | undefined;
      for (let at = start; at < blob.size;) {
        const chunk = await (ahead ?? read(at));
        at += chunk.length;
        ahead = at < Math.min(likelyEnd, blob.size) ? read(at) : undefined;
        // A failure is reported when its turn comes, if it does.
        ahead?.catch(() => undefined);
        yield chunk;
      }
    },
  };
}

export async function readBytes(blob: Blob, start: number, end: number): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.slice(start, end).arrayBuffer());
  } catch (error) {
    throw badInput(
      undefined,
      `The file cannot be read (${messageOf(error)}). If it was changed or moved, choose it again.`,
    );
  }
}
