import { at } from './lanes';

// A pattern is lower-case ASCII, with these two bytes as its wildcards.
const ANY_RUN: u32 = 0xff;
const ANY_ONE: u32 = 0xfe;

function codePointBytes(lead: u32): usize {
  return lead < 0x80 ? 1 : <usize>clz<u32>(~(lead << 24));
}

/** The character at `place` in lower case, if that is ASCII: Java folds İ, ı, ſ and the Kelvin sign to ASCII too. */
function foldedAt(place: usize): u32 {
  const lead = <u32>load<u8>(place);
  if (lead < 0x80) return select<u32>(lead | 0x20, lead, lead - 0x41 < 26);
  const two = <u32>load<u16>(place);
  if (two === 0xb0c4 || two === 0xb1c4) return 0x69;
  if (two === 0xbfc5) return 0x73;
  return (load<u32>(place) & 0xffffff) === 0xaa84e2 ? 0x6b : 0x80;
}

/** The next place where the two pattern bytes at `pattern` could start to match, or at least `end`. */
function nextCandidate(place: usize, end: usize, pattern: usize, patternEnd: usize): usize {
  const first = <u32>load<u8>(pattern);
  if (first === ANY_ONE) return place;
  const second = pattern + 1 < patternEnd ? <u32>load<u8>(pattern, 1) : ANY_RUN;
  const lower = i8x16.splat(0x20);
  // The non-ASCII letters that fold have these leads; only a pattern with i, s or k has to stop at them.
  const firstFolds = i8x16.splat(<i8>(first === 0x69 || first === 0x73 || first === 0x6b ? 0xc3 : 0xff));
  const secondFolds = i8x16.splat(<i8>(second >= ANY_ONE ? 0 : 0xc4));
  for (; place < end; place += 16) {
    const here = v128.load(place);
    const next = v128.load(place, 1);
    const secondFits = v128.or(
      i8x16.eq(v128.or(next, lower), i8x16.splat(<i8>(second | 0x20))),
      i8x16.ge_u(next, secondFolds),
    );
    const firstFits = i8x16.eq(v128.or(here, lower), i8x16.splat(<i8>(first | 0x20)));
    const hits = v128.or(v128.and(firstFits, secondFits), i8x16.gt_u(here, firstFolds));
    if (v128.any_true(hits)) return place + <usize>ctz(i8x16.bitmask(hits));
  }
  return place;
}

/** On a mismatch only the latest `%` has to take more, so the time is at most text times pattern. */
function matches(place: usize, end: usize, pattern: usize, patternEnd: usize): bool {
  let retryPattern: usize = 0;
  let retryPlace: usize = 0;
  while (true) {
    if (pattern < patternEnd) {
      const wanted = <u32>load<u8>(pattern);
      if (wanted === ANY_RUN) {
        if (++pattern === patternEnd) return true;
        retryPattern = pattern;
        retryPlace = place = nextCandidate(place, end, pattern, patternEnd);
        continue;
      }
      if (place >= end) return false;
      if (wanted === ANY_ONE || wanted === foldedAt(place)) {
        place += codePointBytes(load<u8>(place));
        pattern++;
        continue;
      }
    } else if (place === end) return true;
    if (!retryPattern) return false;
    pattern = retryPattern;
    retryPlace = place = nextCandidate(retryPlace + codePointBytes(load<u8>(retryPlace)), end, pattern, patternEnd);
  }
}

/** The pattern must not hold two `%` in a row. */
export function like(offsets: usize, bytes: usize, count: usize, pattern: usize, length: usize, out: usize): void {
  for (let i: usize = 0; i < count; i++) {
    store<u8>(
      out + i,
      matches(bytes + at<u32>(offsets, i), bytes + at<u32>(offsets, i + 1), pattern, pattern + length),
    );
  }
}
