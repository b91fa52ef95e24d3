// SIMD has no conversion between 64-bit integers and doubles. Adding this to a whole double below 2^51 leaves the
// integer in the low bits.
const CARRIER: f64 = 6755399441055744; // 1.5 * 2^52

/** Right for two integers from -2^51 up to 2^51. */
export function longsToDoubles(longs: v128): v128 {
  return f64x2.sub(i64x2.add(longs, f64x2.splat(CARRIER)), f64x2.splat(CARRIER));
}

/** Not zero if either integer is too large for `longsToDoubles`. */
export function excess(longs: v128): v128 {
  return i64x2.shr_u(i64x2.add(longs, i64x2.splat(i64(1) << 51)), 52);
}

export function doublesToLongs(wholes: v128): v128 {
  return i64x2.sub(f64x2.add(wholes, f64x2.splat(CARRIER)), f64x2.splat(CARRIER));
}

export function doublesToInts(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(f64x2.add(low, f64x2.splat(CARRIER)), f64x2.add(high, f64x2.splat(CARRIER)), 0, 2, 4, 6);
}
