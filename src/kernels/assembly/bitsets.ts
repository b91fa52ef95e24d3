// One set of dictionary ids for each group, `stride` bytes of bits each. `groups` is 0 when all rows are in group 0.
import { at, put } from './lanes';

export function addToBitsets(sets: usize, stride: usize, groups: usize, ids: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const id = at<u32>(ids, i);
    const place = sets + (groups ? <usize>at<u32>(groups, i) * stride : 0) + (id >> 3);
    store<u8>(place, (<u32>load<u8>(place)) | (1 << (id & 7)));
  }
}

/** `stride` is a multiple of 8 here and below. */
export function mergeBitsets(sets: usize, stride: usize, groups: usize, others: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++, others += stride) {
    const set = sets + (groups ? <usize>at<u32>(groups, i) * stride : 0);
    let place: usize = 0;
    for (; place + 16 <= stride; place += 16) {
      v128.store(set + place, v128.or(v128.load(set + place), v128.load(others + place)));
    }
    if (place < stride) store<u64>(set + place, load<u64>(set + place) | load<u64>(others + place));
  }
}

export function clearInBitsets(sets: usize, stride: usize, groupCount: usize, id: u32): void {
  for (let group: usize = 0; group < groupCount; group++) {
    const place = sets + group * stride + (id >> 3);
    store<u8>(place, (<u32>load<u8>(place)) & ~(1 << (id & 7)));
  }
}

export function countBitsets(sets: usize, stride: usize, groups: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const set = sets + <usize>at<u32>(groups, i) * stride;
    let total: u64 = 0;
    for (let place: usize = 0; place < stride; place += 8) total += popcnt(load<u64>(set + place));
    put<u64>(out, i, total);
  }
}
