import type { Key } from './backend.ts';

/** A copy of the bytes that the store holds under a key. */
export interface RecentBuffer {
  readonly key: Key;
  readonly checksum: string;
  readonly bytes: ArrayBuffer;
}

/** Buffers that were just written, kept in memory so that their first readers need not go to the store. */
export class RecentBuffers {
  /** How many bytes it may hold. */
  limit: number = 0;
  byteLength: number = 0;
  readonly #buffers = new Map<string, RecentBuffer>();

  hasRoomFor(byteLength: number): boolean {
    return this.byteLength + byteLength < this.limit;
  }

  add(buffer: RecentBuffer): void {
    const name = nameOf(buffer.key, buffer.checksum);
    if (this.#buffers.has(name) || !this.hasRoomFor(buffer.bytes.byteLength)) return;
    this.#buffers.set(name, buffer);
    this.byteLength += buffer.bytes.byteLength;
  }

  /** The checksum tells the bytes from those of an earlier write under the same key. */
  get(key: Key, checksum: string): ArrayBuffer | undefined {
    return this.#buffers.get(nameOf(key, checksum))?.bytes;
  }

  /** Gives up the buffers of all other segments. */
  retain(segmentIds: readonly string[]): RecentBuffer[] {
    const kept = new Set(segmentIds);
    const others = [...this.#buffers.values()].filter(({ key }) => !kept.has(key[0]));
    for (const { key, checksum, bytes } of others) {
      this.#buffers.delete(nameOf(key, checksum));
      this.byteLength -= bytes.byteLength;
    }
    return others;
  }
}

function nameOf([segmentId, name]: Key, checksum: string): string {
  return `${checksum} ${segmentId} ${name}`;
}
