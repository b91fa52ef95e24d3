/** Where a hash that is wider than 64 bits is left. */
export const WIDE: usize = memory.data(16, 8);

export function putWide(first: u64, second: u64): void {
  store<u64>(WIDE, first);
  store<u64>(WIDE, second, 8);
}

/** Fewer than eight bytes, as a little-endian number. */
export function partialWord(at: usize, count: u32): u64 {
  let word: u64 = 0;
  for (let i: u32 = 0; i < count; i++) word |= u64(load<u8>(at + i)) << (8 * i);
  return word;
}

export function avalanche32(h: u32): u32 {
  h = (h ^ (h >> 16)) * 0x85ebca6b;
  h = (h ^ (h >> 13)) * 0xc2b2ae35;
  return h ^ (h >> 16);
}

export const C1: u32 = 0xcc9e2d51;
const C2: u32 = 0x1b873593;

export function scramble32(word: u32): u32 {
  return rotl<u32>(word * C1, 15) * C2;
}

export function stir32(h: u32, by: u32 = 13): u32 {
  return rotl<u32>(h, by) * 5 + 0xe6546b64;
}
