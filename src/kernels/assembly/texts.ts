// Functions of UTF-8 text. Positions and lengths count UTF-16 units, as the bodies do. Those that make text write
// offsets from 0, and return false for a batch that they cannot do.
import { copyBytes, equalBytes } from './bytes';
import { at, put } from './lanes';

/** Well below the length at which a body refuses to build a text. */
const LONGEST_BUILT: usize = 1 << 22;

function unitsIn(place: usize, end: usize): i32 {
  let units = <i32>(end - place);
  for (; place < end; place += 16) {
    const bytes = v128.load(place);
    const left = min(i32(end - place), 16);
    const within = (1 << left) - 1;
    if (!(i8x16.bitmask(bytes) & within)) continue;
    units -= popcnt(i8x16.bitmask(i8x16.lt_s(bytes, i8x16.splat(-64))) & within);
    units += popcnt(i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(-16))) & within);
  }
  return units;
}

/** The place so many units on, or 0 if that is inside a surrogate pair. */
function advance(place: usize, units: i32): usize {
  while (units > 0) {
    const lead = <u32>load<u8>(place);
    place += lead < 0x80 ? 1 : <usize>clz<u32>(~(lead << 24));
    units -= lead < 0xf0 ? 1 : 2;
  }
  return units ? 0 : place;
}

/** Where a part, which is not empty, first occurs; or `end`. */
function find(place: usize, end: usize, part: usize, length: usize): usize {
  const first = v128.load8_splat(part);
  const last = v128.load8_splat(part + length - 1);
  for (; place + length <= end; place += 16) {
    const both = v128.and(i8x16.eq(v128.load(place), first), i8x16.eq(v128.load(place + length - 1), last));
    for (let hits = i8x16.bitmask(both); hits; hits &= hits - 1) {
      const start = place + <usize>ctz(hits);
      if (start + length > end) return end;
      if (length <= 2 || equalBytes(start, part, length)) return start;
    }
  }
  return end;
}

export function textLengths(offsets: usize, bytes: usize, count: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    put<i32>(out, i, unitsIn(bytes + at<u32>(offsets, i), bytes + at<u32>(offsets, i + 1)));
  }
}

/** Scripts of South and East Asia, punctuation and emoji. */
function isCaseless(lead: u32, next: u32): bool {
  if (lead === 0xe2) return next <= 0x83;
  return lead === 0xf0 ? next === 0x9f : lead < 0xee && lead !== 0xe1 && lead !== 0xea;
}

/**
 * Flips the case of the 26 ASCII letters from `firstLetter`. `table` has the two bytes that stand for each two-byte
 * character, or 0 if it is not that simple.
 */
export function changeCase(bytes: usize, length: usize, firstLetter: i32, table: usize, out: usize): bool {
  for (let place: usize = 0; place < length;) {
    const some = v128.load(bytes + place);
    const isLetter = i8x16.lt_u(i8x16.sub(some, i8x16.splat(<i8>firstLetter)), i8x16.splat(26));
    v128.store(out + place, v128.xor(some, v128.and(isLetter, i8x16.splat(0x20))));
    const others = i8x16.bitmask(some);
    place += others ? <usize>ctz(others) : 16;
    while (others && place < length && load<i8>(bytes + place) < 0) {
      const lead = <u32>load<u8>(bytes + place);
      const next = <u32>load<u8>(bytes + place, 1);
      if (lead < 0xe0) {
        const changed = at<u16>(table, ((lead & 0x1f) << 6) | (next & 0x3f));
        if (!changed) return false;
        store<u16>(out + place, changed);
      } else if (isCaseless(lead, next)) store<u32>(out + place, load<u32>(bytes + place));
      else return false;
      place += <usize>clz<u32>(~(lead << 24));
    }
  }
  return true;
}

function clampIndex(index: i32, units: i32): i32 {
  return index < 0 ? max(units + index, 0) : min(index, units);
}

/** As JavaScript's `slice`. */
export function sliceTexts(
  offsets: usize,
  bytes: usize,
  count: usize,
  from: i32,
  to: i32,
  outOffsets: usize,
  out: usize,
): bool {
  let size: usize = 0;
  store<u32>(outOffsets, 0);
  for (let i: usize = 0; i < count; i++) {
    const start = bytes + at<u32>(offsets, i);
    const end = bytes + at<u32>(offsets, i + 1);
    const units = unitsIn(start, end);
    const skipped = clampIndex(from, units);
    const kept = clampIndex(to, units) - skipped;
    if (kept > 0) {
      const isAscii = <usize>units === end - start;
      const first = isAscii ? start + skipped : advance(start, skipped);
      if (!first) return false;
      const past = isAscii ? first + kept : advance(first, kept);
      if (!past) return false;
      copyBytes(out + size, first, past - first);
      size += past - first;
    }
    put<u32>(outOffsets, i + 1, size);
  }
  return true;
}

/** Whether each text starts with a part or, if `atEnd`, ends with it. */
export function hasAffix(
  offsets: usize,
  bytes: usize,
  count: usize,
  part: usize,
  length: usize,
  atEnd: bool,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const start = bytes + at<u32>(offsets, i);
    const end = bytes + at<u32>(offsets, i + 1);
    store<u8>(out + i, end - start >= length && equalBytes(atEnd ? end - length : start, part, length));
  }
}

/** Where a part first occurs in each text, counted from `base`; one less than that if it does not. */
export function findInTexts(
  offsets: usize,
  bytes: usize,
  count: usize,
  part: usize,
  length: usize,
  base: i32,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const start = bytes + at<u32>(offsets, i);
    const end = bytes + at<u32>(offsets, i + 1);
    const found = find(start, end, part, length);
    put<i32>(out, i, base + (found < end ? unitsIn(start, found) : -1));
  }
}

export function replaceInTexts(
  offsets: usize,
  bytes: usize,
  count: usize,
  part: usize,
  length: usize,
  replacement: usize,
  replacementLength: usize,
  outOffsets: usize,
  out: usize,
): bool {
  let size: usize = 0;
  store<u32>(outOffsets, 0);
  for (let i: usize = 0; i < count; i++) {
    const end = bytes + at<u32>(offsets, i + 1);
    for (let place = bytes + at<u32>(offsets, i); place < end;) {
      const found = find(place, end, part, length);
      copyBytes(out + size, place, found - place);
      size += found - place;
      if (found === end) break;
      copyBytes(out + size, replacement, replacementLength);
      size += replacementLength;
      place = found + length;
    }
    if (size - at<u32>(outOffsets, i) > LONGEST_BUILT) return false;
    put<u32>(outOffsets, i + 1, size);
  }
  return true;
}

/** Where a piece starts; or, if there are too few, minus their number. Only the last piece may be empty. */
function pieceAt(place: usize, end: usize, delimiter: usize, length: usize, index: i32): i32 {
  if (place === end) return 0;
  let pieces = 0;
  while (place <= end) {
    const found = find(place, end, delimiter, length);
    if ((found > place || found === end) && pieces++ === index) return <i32>place;
    place = found + length;
  }
  return -pieces;
}

/** A negative index counts from the end. A missing piece is the text `null`. */
export function splitTexts(
  offsets: usize,
  bytes: usize,
  count: usize,
  delimiter: usize,
  length: usize,
  index: i32,
  outOffsets: usize,
  out: usize,
): void {
  let size: usize = 0;
  store<u32>(outOffsets, 0);
  for (let i: usize = 0; i < count; i++) {
    const start = bytes + at<u32>(offsets, i);
    const end = bytes + at<u32>(offsets, i + 1);
    let piece = pieceAt(start, end, delimiter, length, index);
    if (index < 0) piece = pieceAt(start, end, delimiter, length, index - piece);
    if (piece > 0) {
      const pieceLength = find(piece, end, delimiter, length) - piece;
      copyBytes(out + size, piece, pieceLength);
      size += pieceLength;
    } else {
      store<u32>(out + size, 0x6c6c756e);
      size += 4;
    }
    put<u32>(outOffsets, i + 1, size);
  }
}

export function joinTexts(
  aOffsets: usize,
  aBytes: usize,
  aStep: usize,
  bOffsets: usize,
  bBytes: usize,
  bStep: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): bool {
  let size: usize = 0;
  store<u32>(outOffsets, 0);
  for (let i: usize = 0; i < count; i++, aOffsets += aStep << 2, bOffsets += bStep << 2) {
    const aLength = <usize>(load<u32>(aOffsets, 4) - load<u32>(aOffsets));
    const bLength = <usize>(load<u32>(bOffsets, 4) - load<u32>(bOffsets));
    if (aLength + bLength > LONGEST_BUILT) return false;
    copyBytes(out + size, aBytes + load<u32>(aOffsets), aLength);
    copyBytes(out + size + aLength, bBytes + load<u32>(bOffsets), bLength);
    size += aLength + bLength;
    put<u32>(outOffsets, i + 1, size);
  }
  return true;
}
