import { INPUT, SCRATCH } from './layout';

const WINDOW: usize = 32_768;
const MAX_MATCH: usize = 258;
const HASH_BITS = 14;

/** Where each hash of four bytes was last seen. */
const TABLE: usize = SCRATCH;
/** Eight bytes each: the match's address, then its length and its distance as 16-bit integers. */
export const MATCHES: usize = TABLE + (4 << HASH_BITS);

export function forgetMatches(): void {
  memory.fill(TABLE, 0, 4 << HASH_BITS);
}

/**
 * Lists a block's matches greedily, and returns the end of the list. In sorted entries that are `stride` bytes wide
 * the best match is nearly always the entry before, so that is tried first. The search speeds up while it finds
 * nothing, so packed ids cost little.
 */
export function findMatches(start: usize, end: usize, stride: usize): usize {
  const firstStrided: usize = stride > 0 && stride <= WINDOW ? INPUT + stride : end;
  let out = MATCHES;
  let unmatched = start;
  for (let at = start; at + 4 <= end;) {
    const word = load<u32>(at);
    const slot = TABLE + 4 * ((word * 0x9e37_79b1) >> (32 - HASH_BITS));
    let distance = at - load<usize>(slot);
    store<usize>(slot, at);
    const changed = at >= firstStrided ? load<u32>(at - stride) ^ word : u32.MAX_VALUE;
    // Among numbers, a literal and then the entry before take fewer bits than a far match that starts a byte sooner.
    const isWorthWaiting = stride <= 8 && changed >> 8 === 0;
    if (changed << 8 === 0) distance = stride;
    else if (isWorthWaiting || distance > WINDOW || load<u32>(at - distance) !== word) {
      at += 1 + ((at - unmatched) >> 5);
      continue;
    }
    const length = inline.always(sharedLength(at, at - distance, min(end - at, MAX_MATCH)));
    store<usize>(out, at);
    store<u16>(out, length, 4);
    store<u16>(out, distance, 6);
    out += 8;
    unmatched = at += length;
  }
  return out;
}

function sharedLength(a: usize, b: usize, most: usize): usize {
  let length: usize = 0;
  let difference = load<u64>(a) ^ load<u64>(b);
  while (difference === 0 && length < most) {
    length += 8;
    difference = load<u64>(a + length) ^ load<u64>(b + length);
  }
  return min(length + usize(ctz(difference) >> 3), most);
}
