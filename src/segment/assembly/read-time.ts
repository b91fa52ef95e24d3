import { LOCAL_TIME_SHAPE, OTHER_TIME_SHAPE, TEXT_SHAPE, UTC_TIME_SHAPE } from './codes';
import { digitAt, MINUS, POINT } from './read-number';

const COLON = 0x3a;
const NOT_DIGITS = 10_000;

/** The last time read, as epoch millis. */
export let millis: i64 = 0;

/** The shape of `yyyy-MM-dd[ HH:mm:ss[.SSS][Z]]` and its ISO 8601 twin, and `TEXT_SHAPE` for any other text. */
export function readTime(at: usize, end: usize): i32 {
  if (end - at < 10 || load<u8>(at, 4) !== MINUS || load<u8>(at, 7) !== MINUS) return TEXT_SHAPE;
  const year = twoDigits(at) * 100 + twoDigits(at + 2);
  const month = twoDigits(at + 5);
  const day = twoDigits(at + 8);
  if (year > 9999 || month < 1 || month > 12 || day < 1) return TEXT_SHAPE;
  const days = firstDayOf(year, month) + day - 1;
  if (day > 28 && days >= firstDayOf(year, month + 1)) return TEXT_SHAPE;
  millis = i64(days) * 86_400_000;
  if (end - at === 10) return OTHER_TIME_SHAPE;

  const separator = load<u8>(at, 10);
  if (end - at < 19 || (separator !== 0x20 && separator !== 0x54) || load<u8>(at, 16) !== COLON) return TEXT_SHAPE;
  const minutes = minutesAt(at + 11, 23);
  const seconds = twoDigits(at + 17);
  if (minutes < 0 || seconds > 59) return TEXT_SHAPE;
  millis += (minutes * 60 + seconds) * 1000;
  at += 19;
  if (at + 1 < end && load<u8>(at) === POINT && digitAt(at + 1) < 10) {
    const last = min(end, at + 10);
    let weight = 100;
    for (at++; at < last && digitAt(at) < 10; at++, weight /= 10) {
      if (weight === 0 && digitAt(at) > 0) return TEXT_SHAPE;
      millis += digitAt(at) * weight;
    }
  }
  return at === end ? LOCAL_TIME_SHAPE : readOffset(at, end);
}

function readOffset(at: usize, end: usize): i32 {
  const sign = load<u8>(at);
  if (end - at === 1 && sign === 0x5a) return UTC_TIME_SHAPE;
  const minutes = end - at === 6 && (sign === MINUS || sign === 0x2b) ? minutesAt(at + 1, 18) : -1;
  if (minutes < 0) return TEXT_SHAPE;
  millis += (sign === MINUS ? minutes : -minutes) * 60_000;
  return minutes === 0 ? UTC_TIME_SHAPE : OTHER_TIME_SHAPE;
}

/** `HH:mm` as minutes, or -1. */
function minutesAt(at: usize, maxHour: i32): i32 {
  const hour = twoDigits(at);
  const minute = twoDigits(at + 3);
  return load<u8>(at, 2) === COLON && hour <= maxHour && minute < 60 ? hour * 60 + minute : -1;
}

function twoDigits(at: usize): i32 {
  return digitAt(at) < 10 && digitAt(at + 1) < 10 ? digitAt(at) * 10 + digitAt(at + 1) : NOT_DIGITS;
}

/** Days since 1970. Years count from March, which puts the leap day last, and from -400, so that none is negative. */
function firstDayOf(year: i32, month: i32): i32 {
  const months = u32((year + 400) * 12 + month - 3);
  const years = months / 12;
  return years * 365 + years / 4 - years / 100 + years / 400 + ((months % 12) * 153 + 2) / 5 - 865_565;
}
