import { hashBytes } from './bytes';
import { at, put } from './lanes';
import { fourCodes } from './pack';

/** Its constant differs from the hash tables', or each partition would fill only part of its table. */
function fold(hashes: usize, i: usize, word: u64): void {
  const product = (word + at<u32>(hashes, i)) * 0xbf58476d1ce4e5b9;
  put<u32>(hashes, i, <u32>(((product ^ (product >> 29)) * 0x94d049bb133111eb) >> 32));
}

/** Folds one more key into each row's hash. A null counts as 0, whatever its row holds. */
export function hashWords(hashes: usize, words: usize, valid: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) fold(hashes, i, !valid || load<u8>(valid + i) ? at<u64>(words, i) : 0);
}

function hashIdsOf<Id>(hashes: usize, ids: usize, count: usize): void {
  for (let i: usize = 0; i < count; i += 4) {
    const place = hashes + (i << 2);
    const product = i32x4.mul(i32x4.add(v128.load(place), fourCodes<Id>(ids, i)), i32x4.splat(0x2c1b3c6d));
    v128.store(place, i32x4.mul(v128.xor(product, i32x4.shr_u(product, 15)), i32x4.splat(0x297a2d39)));
  }
}

export function hashIds(hashes: usize, ids: usize, idBytes: i32, count: usize): void {
  if (idBytes === 1) hashIdsOf<u8>(hashes, ids, count);
  else if (idBytes === 2) hashIdsOf<u16>(hashes, ids, count);
  else hashIdsOf<u32>(hashes, ids, count);
}

/** Deals runs of `2 ** shift` 32-bit ids to the receivers in turn, and marks the rows of one of them. */
export function markDealt(ids: usize, count: usize, shift: u32, receivers: u32, receiver: u32, out: usize): void {
  let run: u32 = 0;
  let isOurs = receiver === 0;
  for (let i: usize = 0; i < count; i++) {
    if (at<u32>(ids, i) >> shift !== run) {
      run = at<u32>(ids, i) >> shift;
      isOurs = run % receivers === receiver;
    }
    store<u8>(out + i, isOurs);
  }
}

export function hashVariable(hashes: usize, offsets: usize, bytes: usize, valid: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const start = at<u32>(offsets, i);
    fold(hashes, i, !valid || load<u8>(valid + i) ? hashBytes(bytes + start, at<u32>(offsets, i + 1) - start) : 0);
  }
}

/** Turns each hash into a number below `partitions`, which is at most 65,536. */
export function hashesToPartitions(hashes: usize, count: usize, partitions: u32): void {
  for (let place = hashes; place < hashes + (count << 2); place += 16) {
    v128.store(place, i32x4.shr_u(i32x4.mul(i32x4.shr_u(v128.load(place), 16), i32x4.splat(partitions)), 16));
  }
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
