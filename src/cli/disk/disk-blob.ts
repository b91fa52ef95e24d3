import { openAsBlob } from 'node:fs';
import { open } from 'node:fs/promises';
import { resolve } from 'node:path';
import { cannot } from './errors.ts';

/** Some bytes of one version of a file. Unlike a Blob of Node's that is backed by a file, it can cross threads. */
export interface FileRange {
  readonly path: string;
  readonly modifiedAt: number;
  readonly start: number;
  readonly size: number;
}

/** Node's own Blobs count their bytes in 32 bits. */
export const NATIVE_LIMIT = 2 ** 32;
const STREAM_STEP_BYTES = 1 << 20;
/** One read of the system's takes less than 2 GiB. */
const READ_STEP_BYTES = 1 << 30;

/** A file of any size as a Blob, read only where and when it is asked for. */
export class DiskBlob extends Blob {
  /** `native` holds the same bytes for code that bypasses a Blob's methods, as `FormData` does. */
  constructor(
    readonly range: FileRange,
    native?: Blob,
  ) {
    super(native ? [native] : []);
  }

  static async open(file: string): Promise<DiskBlob> {
    const path = resolve(file);
    const handle = await open(path).catch(cannot('read', file));
    const { size, mtimeMs } = await handle.stat().finally(() => handle.close());
    const native = size < NATIVE_LIMIT ? ((await openAsBlob(path)) as Blob) : undefined;
    return new DiskBlob({ path, modifiedAt: mtimeMs, start: 0, size }, native);
  }

  override get size(): number {
    return this.range.size;
  }

  override slice(start = 0, end = this.size): DiskBlob {
    const clamp = (at: number): number => (at < 0 ? Math.max(0, this.size + at) : Math.min(at, this.size));
    const [from, to] = [clamp(start), clamp(end)];
    return new DiskBlob({ ...this.range, start: this.range.start + from, size: Math.max(0, to - from) });
  }

  override async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    const { path, modifiedAt, start, size } = this.range;
    const bytes = new Uint8Array(size);
    const handle = await open(path);
    try {
      let filled = 0;
      while (filled < size) {
        const length = Math.min(size - filled, READ_STEP_BYTES);
        const { bytesRead } = await handle.read(bytes, filled, length, start + filled);
        if (bytesRead === 0) break;
        filled += bytesRead;
      }
      if (filled < size || (await handle.stat()).mtimeMs !== modifiedAt) throw new Error('it has changed');
      return bytes;
    } finally {
      await handle.close();
    }
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  override async text(): Promise<string> {
    return new TextDecoder().decode(await this.bytes());
  }

  override stream(): ReadableStream<Uint8Array<ArrayBuffer>> {
    let at = 0;
    return new ReadableStream({
      pull: async (stream): Promise<void> => {
        if (at >= this.size) stream.close();
        else stream.enqueue(await this.slice(at, (at += STREAM_STEP_BYTES)).bytes());
      },
    });
  }
}
