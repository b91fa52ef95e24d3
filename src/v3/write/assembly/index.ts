// DEFLATE (RFC 1951) for sorted dictionaries and packed ids, on which zlib spends several times as long.
import { buildCodes, increment, reversed } from './huffman';
import { INPUT, OUTPUT } from './layout';
import { findMatches, forgetMatches, MATCHES } from './matches';

/** The most that a stored block holds. */
const BLOCK_BYTES: usize = 65_535;
const END_OF_BLOCK = 256;
const LITERALS = 286;
const DISTANCES = 30;
const HEADER_BITS = 17 + 3 * 19 + 4 * (LITERALS + DISTANCES);

/** Each has the literals and lengths, then the distances. */
const COUNTS = memory.data(4 * (LITERALS + DISTANCES));
const CODES = memory.data(4 * (LITERALS + DISTANCES));

let out: usize = 0;
/** The bits of the byte at `out` that are written so far, and how many they are. */
let pending: u64 = 0;
let pendingBits: u32 = 0;

/** Compresses the input to blocks that end on a byte and refer to no earlier ones. Returns their size. */
export function deflate(size: usize, stride: usize): usize {
  out = OUTPUT;
  forgetMatches();
  for (let start: usize = INPUT, last = start + size; start < last; start += BLOCK_BYTES) {
    const end = min(start + BLOCK_BYTES, last);
    const matchesEnd = findMatches(start, end, stride);
    const bytes = planBlock(start, end, matchesEnd) >> 3;
    // A small gain is not worth the time that both sides would spend on it.
    if (bytes + (bytes >> 5) < end - start) writeBlock(start, end, matchesEnd);
    else storeBlock(start, end);
  }
  if (pendingBits > 0) storeBlock(0, 0);
  return out - OUTPUT;
}

/** Builds the block's codes, and returns its size in bits. */
function planBlock(start: usize, end: usize, matchesEnd: usize): u32 {
  memory.fill(COUNTS, 0, 4 * (LITERALS + DISTANCES));
  let bits: u32 = HEADER_BITS;
  for (let match = MATCHES, at = start; ; match += 8) {
    const literalsEnd = match < matchesEnd ? load<usize>(match) : end;
    for (; at < literalsEnd; at++) increment(COUNTS + 4 * usize(load<u8>(at)));
    if (match === matchesEnd) break;
    const length = u32(load<u16>(match, 4));
    const distance = u32(load<u16>(match, 6));
    increment(COUNTS + 4 * inline.always(lengthSymbol(length)));
    increment(COUNTS + 4 * inline.always(distanceSymbol(distance)));
    bits += inline.always(lengthExtra(length)) + inline.always(distanceExtra(distance));
    at += length;
  }
  increment(COUNTS + 4 * END_OF_BLOCK);
  // Each code needs two symbols.
  increment(COUNTS + 4 * LITERALS);
  increment(COUNTS + 4 * LITERALS + 4);
  bits += buildCodes(COUNTS, LITERALS, CODES);
  return bits + buildCodes(COUNTS + 4 * LITERALS, DISTANCES, CODES + 4 * LITERALS);
}

function writeBlock(start: usize, end: usize, matchesEnd: usize): void {
  put(0b100 | ((LITERALS - 257) << 3) | ((DISTANCES - 1) << 8) | (15 << 13), 17);
  // The code lengths take four bits each, with none of the three symbols for repeats, which come first here.
  for (let i = 0; i < 19; i++) put(i < 3 ? 0 : 4, 3);
  for (let i = 0; i < LITERALS + DISTANCES; i++) put(reversed(load<u16>(CODES + 4 * i, 2), 4), 4);

  for (let match = MATCHES, at = start; ; match += 8) {
    const literalsEnd = match < matchesEnd ? load<usize>(match) : end;
    inline.always(putLiterals(at, literalsEnd));
    if (match === matchesEnd) break;
    const length = u32(load<u16>(match, 4));
    const distance = u32(load<u16>(match, 6));
    inline.always(putSymbol(lengthSymbol(length), length - 3, lengthExtra(length)));
    inline.always(putSymbol(distanceSymbol(distance), distance - 1, distanceExtra(distance)));
    at = literalsEnd + length;
  }
  putSymbol(END_OF_BLOCK, 0, 0);
}

function storeBlock(start: usize, end: usize): void {
  put(0, 3);
  put(0, (8 - pendingBits) & 7);
  const size = end - start;
  put(size | (~size << 16), 32);
  memory.copy(out, start, size);
  out += size;
}

/** As `put` for each, with the state in locals. */
function putLiterals(start: usize, end: usize): void {
  let to = out;
  let bits = pending;
  let count = pendingBits;
  for (let at = start; at < end; at++) {
    const code = load<u32>(CODES + 4 * usize(load<u8>(at)));
    bits |= u64(code & 0xffff) << count;
    count += code >> 16;
    store<u64>(to, bits);
    to += count >> 3;
    bits >>= count & ~7;
    count &= 7;
  }
  out = to;
  pending = bits;
  pendingBits = count;
}

/** A symbol's code, then the lowest `extraBits` of `extra`. */
function putSymbol(symbol: u32, extra: u32, extraBits: u32): void {
  const code = load<u32>(CODES + 4 * symbol);
  inline.always(put((code & 0xffff) | ((extra & ((1 << extraBits) - 1)) << (code >> 16)), (code >> 16) + extraBits));
}

function put(value: u32, bits: u32): void {
  const all = pending | (u64(value) << pendingBits);
  const count = pendingBits + bits;
  store<u64>(out, all);
  out += count >> 3;
  pending = all >> (count & ~7);
  pendingBits = count & 7;
}

function lengthExtra(length: u32): u32 {
  return select<u32>(0, 29 - clz((length - 3) | 4), length === 258);
}

function lengthSymbol(length: u32): u32 {
  const extra = lengthExtra(length);
  return select<u32>(285, 257 + 4 * extra + ((length - 3) >> extra), length === 258);
}

function distanceExtra(distance: u32): u32 {
  return 30 - clz((distance - 1) | 2);
}

/** Counted from the first literal. */
function distanceSymbol(distance: u32): u32 {
  const extra = distanceExtra(distance);
  return LITERALS + 2 * extra + ((distance - 1) >> extra);
}
