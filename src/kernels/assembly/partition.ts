import { hashBytes } from './bytes';
import { at, put } from './lanes';

/** Its constant differs from the hash tables', or each partition would fill only part of its table. */
function fold(hashes: usize, i: usize, word: u64): void {
  const product = (word + at<u32>(hashes, i)) * 0xbf58476d1ce4e5b9;
  put<u32>(hashes, i, <u32>(((product ^ (product >> 29)) * 0x94d049bb133111eb) >> 32));
}

/** Folds one more key into each row's hash. A null counts as 0, whatever its row holds. */
export function hashWords(hashes: usize, words: usize, valid: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) fold(hashes, i, !valid || load<u8>(valid + i) ? at<u64>(words, i) : 0);
}

export function hashVariable(hashes: usize, offsets: usize, bytes: usize, valid: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const start = at<u32>(offsets, i);
    fold(hashes, i, !valid || load<u8>(valid + i) ? hashBytes(bytes + start, at<u32>(offsets, i + 1) - start) : 0);
  }
}

/** Turns each hash into a number below `partitions`. */
export function hashesToPartitions(hashes: usize, count: usize, partitions: u32): void {
  for (let i: usize = 0; i < count; i++) put<u32>(hashes, i, <u32>((<u64>at<u32>(hashes, i) * partitions) >> 32));
}

/**
 * A counting sort: writes the rows in the order of their buckets. `offsets`, of `bucketCount + 2` zeros, comes to
 * hold where each bucket starts.
 */
export function orderByBucket(buckets: usize, count: usize, bucketCount: usize, offsets: usize, rows: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const place = at<u32>(buckets, i) + 2;
    put<u32>(offsets, place, at<u32>(offsets, place) + 1);
  }
  for (let place: usize = 2; place <= bucketCount; place++) {
    put<u32>(offsets, place, at<u32>(offsets, place) + at<u32>(offsets, place - 1));
  }
  for (let i: usize = 0; i < count; i++) {
    const place = at<u32>(buckets, i) + 1;
    const next = at<u32>(offsets, place);
    put<u32>(offsets, place, next + 1);
    put<u32>(rows, next, i);
  }
}
