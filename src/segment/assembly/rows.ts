/** Packs bytes of 0 or 1 into bits, and returns how many are 0. */
export function packBits(present: usize, count: usize, out: usize): i32 {
  v128.store(present + count, i8x16.splat(0));
  let ones = 0;
  for (let i: usize = 0; i < count; i += 16) {
    const bits = i8x16.bitmask(i8x16.neg(v128.load(present + i)));
    store<u16>(out + (i >> 3), bits);
    ones += popcnt(bits);
  }
  return i32(count) - ones;
}

/** Gives each null the value in the slot after the last. If `forgets`, it then counts as present. */
export function fillNulls(slots: usize, present: usize, count: usize, forgets: bool): void {
  const fallback = load<u64>(slots + 8 * count);
  for (let i: usize = 0; i < count; i++) {
    store<u64>(slots + 8 * i, select(load<u64>(slots + 8 * i), fallback, load<bool>(present + i)));
  }
  if (forgets) memory.fill(present, 1, count);
}

export function neverDecrease(ids: usize, count: usize): bool {
  for (let i: usize = 1; i < count; i++) if (load<i32>(ids + 4 * i) < load<i32>(ids + 4 * i - 4)) return false;
  return true;
}

/** Writes the least and the greatest id of the values that are present. Each id is in use, if only by the nulls. */
export function findIdBounds(ids: usize, present: usize, count: usize, cardinality: i32, bounds: usize): void {
  let nullId = -1;
  for (let i: usize = 0; i < count && nullId < 0; i++) if (!load<bool>(present + i)) nullId = load<i32>(ids + 4 * i);
  const isAtEnd = nullId === 0 || nullId === cardinality - 1;
  for (let i: usize = 0; isAtEnd && i < count; i++) {
    if (load<i32>(ids + 4 * i) === nullId && load<bool>(present + i)) nullId = -1;
  }
  store<i32>(bounds, i32(nullId === 0));
  store<i32>(bounds, cardinality - 1 - i32(nullId === cardinality - 1), 4);
}

/** Makes 32-bit ids one or two bytes wide, in place. */
export function narrowIds(ids: usize, count: usize, width: i32): void {
  for (let i: usize = 0; i < count; i += 8) {
    const halves = i16x8.narrow_i32x4_u(v128.load(ids + 4 * i), v128.load(ids + 4 * i, 16));
    if (width === 2) v128.store(ids + 2 * i, halves);
    else v128.store64_lane(ids + i, i8x16.narrow_i16x8_u(halves, halves), 0);
  }
}
