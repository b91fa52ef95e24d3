// Stores each text as a byte that counts how much of its start it shares with the one before, then the rest.
// Both directions read and write up to 16 bytes past the end.

const MAX_SHARED: usize = 255;

/** Returns the length of what it wrote. */
export function packTexts(offsets: usize, count: usize, bytes: usize, out: usize): i32 {
  let to = out;
  let previous = bytes;
  for (let i: usize = 0; i < count; i++) {
    const text = bytes + load<usize>(offsets + 4 * i);
    const length = bytes + load<usize>(offsets + 4 * i, 4) - text;
    const shared = sharedLength(previous, text, min(min(length, text - previous), MAX_SHARED));
    store<u8>(to++, shared);
    copy(to, text + shared, length - shared);
    to += length - shared;
    previous = text;
  }
  return i32(to - out);
}

export function unpackTexts(offsets: usize, count: usize, from: usize, out: usize): void {
  let previous = out;
  for (let i: usize = 0; i < count; i++) {
    const text = out + load<usize>(offsets + 4 * i);
    const shared: usize = load<u8>(from++);
    const rest = out + load<usize>(offsets + 4 * i, 4) - text - shared;
    copy(text, previous, shared);
    copy(text + shared, from, rest);
    from += rest;
    previous = text;
  }
}

function sharedLength(a: usize, b: usize, most: usize): usize {
  for (let place: usize = 0; place < most; place += 8) {
    const difference = load<u64>(a + place) ^ load<u64>(b + place);
    if (difference) return min(most, place + usize(ctz(difference) >> 3));
  }
  return most;
}

function copy(to: usize, from: usize, length: usize): void {
  for (let place: usize = 0; place < length; place += 16) v128.store(to + place, v128.load(from + place));
}
