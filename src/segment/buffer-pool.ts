/** The same column of the next segment is seldom this much larger. */
const HEADROOM = 1.125;
const LEAST_POOLED_BYTES = 64 * 1024;

/** Buffers for one segment's columns after another's. Memory that was touched before is much quicker than new. */
export class BufferPool {
  #taken: ArrayBuffer[] = [];
  /** From the smallest up. */
  #spare: ArrayBuffer[] = [];

  /** A buffer of at least this size, with any content. */
  take(byteLength: number): ArrayBuffer {
    if (byteLength < LEAST_POOLED_BYTES) return new ArrayBuffer(byteLength);
    const place = this.#spare.findIndex((spare) => spare.byteLength >= byteLength && spare.byteLength < 2 * byteLength);
    const buffer = place < 0 ? new ArrayBuffer(Math.ceil(HEADROOM * byteLength)) : this.#spare.splice(place, 1)[0];
    this.#taken.push(buffer);
    return buffer;
  }

  /** Takes back all that it gave out, and lets go of what was not wanted since the last time. */
  recall(): void {
    this.#spare = this.#taken.sort((a, b) => a.byteLength - b.byteLength);
    this.#taken = [];
  }
}
