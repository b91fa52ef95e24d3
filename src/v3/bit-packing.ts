// Dictionary ids, end to end and high bit first.
import type { IdArray } from '../vector/column.ts';

export function bitsPerId(cardinality: number): number {
  return Math.max(1, 32 - Math.clz32(Math.max(cardinality - 1, 0)));
}

export function packedBytes(count: number, bits: number): number {
  return Math.ceil((count * bits) / 8);
}

/** `bits` is from 1 to 31. */
export function packIds(ids: IdArray, bits: number): Uint8Array<ArrayBuffer> {
  const size = packedBytes(ids.length, bits);
  const view = new DataView(new ArrayBuffer(size + 4));
  let [word, free, at] = [0, 32, 0];
  for (let i = 0; i < ids.length; i++) {
    const id = ids[i];
    free -= bits;
    if (free > 0) word |= id << free;
    else {
      view.setInt32(at, word | (id >>> -free));
      at += 4;
      free += 32;
      word = free < 32 ? id << free : 0;
    }
  }
  view.setInt32(at, word);
  return new Uint8Array(view.buffer, 0, size);
}

/** Fills `ids`. The caller checks that there are `packedBytes` bytes, and that `bits` is from 1 to 31. */
export function unpackIds(packed: Uint8Array, bits: number, ids: IdArray): void {
  const padded = new Uint8Array(packedBytes(ids.length, bits) + 4);
  padded.set(packed.subarray(0, padded.length - 4));
  const view = new DataView(padded.buffer);
  for (let i = 0, at = 0, skipped = 0; i < ids.length; i++) {
    ids[i] = ((view.getInt32(at) << skipped) | (padded[at + 4] >> (8 - skipped))) >>> (32 - bits);
    at += (skipped + bits) >> 3;
    skipped = (skipped + bits) & 7;
  }
}
