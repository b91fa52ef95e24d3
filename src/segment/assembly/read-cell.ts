import { JSON_CELL, KIND_SHIFT, LENGTH_MASK, NUMBER_CELL, STRING_CELL } from '../../spi/cell-kinds';
import { BLANK_SHAPE, BOOLEAN_SHAPE, INFINITY_SHAPE, JSON_SHAPE, NAN_SHAPE, TEXT_SHAPE } from './codes';
import { MINUS, readNumber } from './read-number';
import { readTime } from './read-time';

export let isTrue = false;

/** The shape of a cell that is not null. A string of a typed format is no number or boolean unless `readsStrings`. */
export function readCell(at: usize, word: u32, readsStrings: bool): i32 {
  const kind = word >>> KIND_SHIFT;
  const end = at + (word & LENGTH_MASK);
  if (kind === JSON_CELL) return JSON_SHAPE;
  if (at === end) return TEXT_SHAPE;
  if (kind === STRING_CELL && !readsStrings) return readTime(at, end);
  const shape = inline.always(readNumber(at, end, kind === NUMBER_CELL));
  if (shape !== TEXT_SHAPE) return shape;
  const other = readOther(at, end);
  return other === TEXT_SHAPE ? readPadded(at, end) : other;
}

function readPadded(start: usize, limit: usize): i32 {
  let at = start;
  let end = limit;
  while (at < end && isSpace(at)) at++;
  while (at < end && isSpace(end - 1)) end--;
  if (at === end) return BLANK_SHAPE;
  if (at === start && end === limit) return TEXT_SHAPE;
  const shape = readNumber(at, end, false);
  return shape === TEXT_SHAPE ? readOther(at, end) : shape;
}

function isSpace(at: usize): bool {
  return load<u8>(at) === 0x20 || load<u8>(at) === 9;
}

function readOther(at: usize, end: usize): i32 {
  const length = end - at;
  const lowerCase = load<u32>(at) | 0x2020_2020;
  isTrue = length === 4 && lowerCase === 0x6575_7274;
  if (isTrue || (length === 5 && lowerCase === 0x736c_6166 && (load<u8>(at, 4) | 0x20) === 0x65)) return BOOLEAN_SHAPE;
  if (length === 3 && (load<u32>(at) & 0xff_ffff) === 0x4e_614e) return NAN_SHAPE;
  const unsigned = at + usize(load<u8>(at) === MINUS);
  const spellsInfinity = load<u32>(unsigned) === 0x6966_6e49 && load<u32>(unsigned, 4) === 0x7974_696e;
  return spellsInfinity && end - unsigned === 8 ? INFINITY_SHAPE : readTime(at, end);
}
