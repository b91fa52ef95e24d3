// CityHash 1.1 in 64 and 128 bits, by Geoff Pike and Jyrki Alakuijala.
import { putWide } from './bits';

const K0: u64 = 0xc3a5c85c97cb3127;
const K1: u64 = 0xb492b66fbe98f273;
const K2: u64 = 0x9ae16a3b2f90404f;

// The state of a long input: three words, and two pairs.
let x: u64 = 0;
let y: u64 = 0;
let z: u64 = 0;
const V: usize = memory.data(16, 8);
const W: usize = memory.data(16, 8);

function word(at: usize): u64 {
  return load<u64>(at);
}

function fold(value: u64): u64 {
  return value ^ (value >> 47);
}

function join(a: u64, b: u64, factor: u64 = 0x9ddfea08eb382d69): u64 {
  return fold((b ^ fold((a ^ b) * factor)) * factor) * factor;
}

function setPair(pair: usize, first: u64, second: u64): void {
  store<u64>(pair, first);
  store<u64>(pair, second, 8);
}

/** Mixes 32 bytes and two seeds into a pair. */
function mixInto(pair: usize, at: usize, a: u64, b: u64): void {
  const head = a + word(at);
  const sum = head + word(at + 8) + word(at + 16);
  setPair(pair, sum + word(at + 24), rotr<u64>(b + head + word(at + 24), 21) + rotr<u64>(sum, 44) + head);
}

function absorbBlocks(at: usize, length: u32): void {
  for (const end = at + length; at < end; at += 64) {
    const nextZ = (rotr<u64>(x + y + word(V) + word(at + 8), 37) * K1) ^ word(W + 8);
    y = rotr<u64>(y + word(V + 8) + word(at + 48), 42) * K1 + word(V) + word(at + 40);
    x = rotr<u64>(z + word(W), 33) * K1;
    z = nextZ;
    mixInto(V, at, word(V + 8) * K1, z + word(W));
    mixInto(W, at + 32, x + word(W + 8), y + word(at + 16));
  }
}

function upTo64(at: usize, length: u32): u64 {
  const end = at + length;
  const m = K2 + u64(length) * 2;
  if (length === 0) return K2;
  if (length < 4) {
    const low = u64(load<u8>(at)) + (u64(load<u8>(at + (length >> 1))) << 8);
    return fold((low * K2) ^ ((u64(load<u8>(end - 1)) * 4 + length) * K0)) * K2;
  }
  if (length < 8) return join(u64(load<u32>(at)) * 8 + length, load<u32>(end - 4), m);
  const last = word(end - 8);
  if (length <= 16) {
    const head = word(at) + K2;
    return join(rotr<u64>(last, 37) * m + head, (rotr<u64>(head, 25) + last) * m, m);
  }
  const second = word(at + 8);
  if (length <= 32) {
    const head = word(at) * K1;
    const left = rotr<u64>(head + second, 43) + rotr<u64>(last * m, 30) + word(end - 16) * K2;
    return join(left, head + rotr<u64>(second + K2, 18) + last * m, m);
  }
  const ends = word(at) * K2 + last;
  const inner = word(at + 16) * K2 + word(at + 24) * 9;
  const nearEnd = word(end - 16) * m;
  const v = (ends ^ word(end - 32)) + word(at + 24) * 9 + 1;
  const w = bswap<u64>((rotr<u64>(ends, 43) + (rotr<u64>(second, 30) + word(end - 24)) * 9 + v) * m) + nearEnd;
  const turned = rotr<u64>(inner, 42) + word(end - 24);
  const straight = inner + word(end - 24);
  const mixed = bswap<u64>((turned + straight) * m + (bswap<u64>((v + w) * m) + last) * m) + second;
  return fold((straight + mixed) * m + word(end - 32) + nearEnd) * m + turned;
}

export function city64(at: usize, length: u32): i64 {
  if (length <= 64) return upTo64(at, length);
  const end = at + length;
  y = word(end - 16) + word(end - 56);
  z = join(word(end - 48) + length, word(end - 24));
  mixInto(V, end - 64, length, z);
  mixInto(W, end - 32, y + K1, word(end - 40));
  x = word(end - 40) * K1 + word(at);
  absorbBlocks(at, (length - 1) & ~63);
  return join(join(word(V), word(W)) + fold(y) * K1 + z, join(word(V + 8), word(W + 8)) + x);
}

export function city64Seeded(at: usize, length: u32, first: u64, second: u64): i64 {
  return join(city64(at, length) - first, second);
}

function shortWide(at: usize, length: u32, a: u64, b: u64): void {
  const end = at + length;
  let c: u64;
  let d: u64;
  if (length <= 16) {
    a = fold(a * K1) * K1;
    c = b * K1 + upTo64(at, length);
    d = fold(a + (length >= 8 ? word(at) : c));
  } else {
    c = join(word(end - 8) + K1, a);
    d = join(b + length, c + word(end - 16));
    a += d;
    for (; at + 16 < end; at += 16) {
      b ^= a = (a ^ (fold(word(at) * K1) * K1)) * K1;
      d ^= c = (c ^ (fold(word(at + 8) * K1) * K1)) * K1;
    }
  }
  putWide(join(a, c) ^ join(d, b), join(join(d, b), join(a, c)));
}

function longWide(at: usize, length: u32, a: u64, b: u64): void {
  x = a;
  y = b;
  z = K1 * length;
  const start = rotr<u64>(y ^ K1, 49) * K1 + word(at);
  setPair(V, start, rotr<u64>(start, 42) * K1 + word(at + 8));
  setPair(W, rotr<u64>(y + z, 35) * K1 + x, rotr<u64>(x + word(at + 88), 53) * K1);
  absorbBlocks(at, length & ~127);
  x += rotr<u64>(word(V) + z, 49) * K0;
  y = y * K0 + rotr<u64>(word(W + 8), 37);
  z = z * K0 + rotr<u64>(word(W), 27);
  let w0 = word(W) * 9;
  let w1 = word(W + 8);
  for (let end = at + length; end > at + (length & ~127); end -= 32) {
    y = rotr<u64>(x + y, 42) * K0 + word(V + 8);
    w0 += word(end - 16);
    x = x * K0 + w0;
    z += w1 + word(end - 32);
    w1 += word(V) * K0;
    mixInto(V, end - 32, word(V) * K0 + z, word(V + 8));
  }
  x = join(x, word(V) * K0);
  y = join(y + z, w0);
  putWide(join(x + word(V + 8), w1) + y, join(x + w1, y + word(V + 8)));
}

export function cityWide(at: usize, length: u32): void {
  if (length < 16) shortWide(at, length, K0, K1);
  else if (length < 144) shortWide(at + 16, length - 16, word(at), word(at + 8) + K0);
  else longWide(at + 16, length - 16, word(at), word(at + 8) + K0);
}
