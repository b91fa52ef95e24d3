/** UTF-16 puts U+E000..U+FFFF after the emoji, so their UTF-8 lead bytes move above the four-byte leads. */
export function utf16Rank(byte: u32): u32 {
  return select<u32>(byte + 8, byte, (byte & 0xfe) === 0xee);
}

/** The first place where two runs of bytes differ, or at least `length` if they do not. */
function mismatch(a: usize, b: usize, length: usize): usize {
  let place: usize = 0;
  for (; place < length; place += 8) {
    const difference = load<u64>(a + place) ^ load<u64>(b + place);
    if (difference) return place + <usize>(ctz(difference) >> 3);
  }
  return place;
}

export function equalBytes(a: usize, b: usize, length: usize): bool {
  return mismatch(a, b, length) >= length;
}

/** Negative, zero or positive. Text compares as its UTF-16 would. */
export function orderBytes(a: usize, aLength: usize, b: usize, bLength: usize, isText: bool): i32 {
  const shared = min(aLength, bLength);
  const place = mismatch(a, b, shared);
  if (place >= shared) return <i32>(aLength - bLength);
  const x = <u32>load<u8>(a + place);
  const y = <u32>load<u8>(b + place);
  return isText ? utf16Rank(x) - utf16Rank(y) : x - y;
}

/** Short runs are copied 16 bytes at a time, past their end, since `memory.copy` is a call out of Wasm. */
export function copyBytes(to: usize, from: usize, length: usize): void {
  if (length > 256) memory.copy(to, from, length);
  else for (let place: usize = 0; place < length; place += 16) v128.store(to + place, v128.load(from + place));
}

export function mixWord(word: u64): u32 {
  const product = word * 0x9e3779b97f4a7c15;
  return <u32>(((product ^ (product >> 32)) * 0xd6e8feb86659fd93) >> 32);
}

export function hashBytes(start: usize, length: usize): u32 {
  let hash = <u64>length;
  let place: usize = 0;
  for (; place + 8 <= length; place += 8) hash = rotl<u64>((hash ^ load<u64>(start + place)) * 0x9e3779b97f4a7c15, 29);
  const tail = load<u64>(start + place) & ((u64(1) << (u64(length - place) * 8)) - 1);
  return mixWord(hash ^ (tail << 8));
}
