// Walks over two sorted dictionaries, to build a table-wide one and to find a segment's entries in it.
import { copyBytes, equalBytes, orderBytes } from './bytes';
import { at, put, TEXT } from './lanes';

/** Returns the size of the union. */
export function unionWords(a: usize, aCount: usize, b: usize, bCount: usize, out: usize): i32 {
  let i: usize = 0;
  let j: usize = 0;
  let size: usize = 0;
  while (i < aCount && j < bCount) {
    const x = at<i64>(a, i);
    const y = at<i64>(b, j);
    put<i64>(out, size++, min(x, y));
    i += <usize>(x <= y);
    j += <usize>(y <= x);
  }
  while (i < aCount) put<i64>(out, size++, at<i64>(a, i++));
  while (j < bCount) put<i64>(out, size++, at<i64>(b, j++));
  return <i32>size;
}

export function unionVariable(
  lane: i32,
  aOffsets: usize,
  aBytes: usize,
  aCount: usize,
  bOffsets: usize,
  bBytes: usize,
  bCount: usize,
  outOffsets: usize,
  outBytes: usize,
): i32 {
  let size: usize = 0;
  let end: u32 = 0;
  store<u32>(outOffsets, 0);
  for (let i: usize = 0, j: usize = 0; i < aCount || j < bCount;) {
    const a = aBytes + at<u32>(aOffsets, i);
    const b = bBytes + at<u32>(bOffsets, j);
    const aLength = at<u32>(aOffsets, i + 1) - at<u32>(aOffsets, i);
    const bLength = at<u32>(bOffsets, j + 1) - at<u32>(bOffsets, j);
    const order = i === aCount ? 1 : j === bCount ? -1 : orderBytes(a, aLength, b, bLength, lane === TEXT);
    const length = order <= 0 ? aLength : bLength;
    copyBytes(outBytes + end, order <= 0 ? a : b, length);
    end += length;
    put<u32>(outOffsets, ++size, end);
    i += <usize>(order <= 0);
    j += <usize>(order >= 0);
  }
  return <i32>size;
}

/** Writes where each word of `part` is in `whole`, which holds them all. */
export function locateWords(part: usize, count: usize, whole: usize, wholeCount: usize, out: usize): void {
  for (let i: usize = 0, j: usize = 0; i < count && j < wholeCount; j++) {
    put<u32>(out, i, j);
    i += <usize>(at<i64>(part, i) === at<i64>(whole, j));
  }
}

export function locateVariable(
  offsets: usize,
  bytes: usize,
  count: usize,
  wholeOffsets: usize,
  wholeBytes: usize,
  wholeCount: usize,
  out: usize,
): void {
  for (let i: usize = 0, j: usize = 0; i < count && j < wholeCount; j++) {
    const start = at<u32>(offsets, i);
    const length = at<u32>(offsets, i + 1) - start;
    const other = at<u32>(wholeOffsets, j);
    if (at<u32>(wholeOffsets, j + 1) - other === length && equalBytes(bytes + start, wholeBytes + other, length)) {
      put<u32>(out, i++, j);
    }
  }
}
