// Doubles that were written as short decimals are whole numbers once scaled, which differ in far fewer bits.
import { BLOCK_BYTES } from './layout';

/** 1.5 * 2^52. Adding it rounds to a whole number, which is then the low bits of the sum. */
const ROUNDER: f64 = 6_755_399_441_055_744;
const MAX_PLACES = 12;

/** Writes a block of doubles times a power of ten, and returns that power; or -1 if none gives every bit back. */
export function scaleUp(block: usize, out: usize): i32 {
  const rounder = f64x2.splat(ROUNDER);
  for (let places = 0; places <= MAX_PLACES; places++) {
    const factor = f64x2.splat(powerOfTen(places));
    let at = 0;
    for (; at < BLOCK_BYTES; at += 16) {
      const values = v128.load(block + at);
      const scaled = f64x2.add(f64x2.mul(values, factor), rounder);
      const restored = f64x2.div(f64x2.sub(scaled, rounder), factor);
      // Equal bits keep -0 apart from 0. Equal values rule out NaN, whose bits another machine may compute otherwise.
      if (!i64x2.all_true(v128.and(i64x2.eq(restored, values), f64x2.eq(values, values)))) break;
      v128.store(out + at, scaled);
    }
    if (at === BLOCK_BYTES) return places;
  }
  return -1;
}

export function scaleDown(block: usize, places: i32): void {
  const rounder = f64x2.splat(ROUNDER);
  const factor = f64x2.splat(powerOfTen(places));
  for (let at = block; at < block + BLOCK_BYTES; at += 16) {
    v128.store(at, f64x2.div(f64x2.sub(v128.load(at), rounder), factor));
  }
}

function powerOfTen(places: i32): f64 {
  let power: f64 = 1;
  while (places-- > 0) power *= 10;
  return power;
}
