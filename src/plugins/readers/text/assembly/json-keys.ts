import { KEY_BYTES, KEY_SLOT_COUNT, KEY_SLOTS, KEYS, MAX_FIELDS, MAX_KEY_BYTES } from './layout';
import { byteAt } from './text';

export let keyCount = 0;
let keyBytesUsed = 0;

export function forgetKeys(): void {
  memory.fill(KEY_SLOTS, 0, 4 * KEY_SLOT_COUNT);
  memory.fill(KEYS, 0, 16 * keyCount);
  keyCount = 0;
  keyBytesUsed = 0;
}

/** The number of a key, or -1 if there is no room for it. `previous` is the key before it, or `MAX_FIELDS`. */
export function keyNumber(text: usize, length: i32, previous: i32): i32 {
  // Records mostly list their keys in one order.
  const expected = load<i32>(KEYS + previous * 16, 12);
  if (expected < keyCount && isKey(expected, text, length)) return expected;
  const key = findOrAdd(text, length);
  store<i32>(KEYS + previous * 16, max(key, 0), 12);
  return key;
}

/** Whether the record has had this key already. */
export function isRepeated(key: i32, record: i32): bool {
  const last = load<i32>(KEYS + key * 16, 8);
  store<i32>(KEYS + key * 16, record, 8);
  return last === record;
}

function findOrAdd(text: usize, length: i32): i32 {
  let hash = 0;
  for (let i = 0; i < length; i++) hash = (hash ^ byteAt(text + i)) * 0x0100_0193;
  let slot = (hash ^ (hash >>> 15)) & (KEY_SLOT_COUNT - 1);
  for (; load<i32>(KEY_SLOTS + slot * 4) !== 0; slot = (slot + 1) & (KEY_SLOT_COUNT - 1)) {
    const key = load<i32>(KEY_SLOTS + slot * 4) - 1;
    if (isKey(key, text, length)) return key;
  }
  if (keyCount === MAX_FIELDS || keyBytesUsed + length > MAX_KEY_BYTES) return -1;
  memory.copy(KEY_BYTES + keyBytesUsed, text, length);
  store<i32>(KEYS + keyCount * 16, KEY_BYTES + keyBytesUsed);
  store<i32>(KEYS + keyCount * 16, length, 4);
  keyBytesUsed += length;
  store<i32>(KEY_SLOTS + slot * 4, ++keyCount);
  return keyCount - 1;
}

function isKey(key: i32, text: usize, length: i32): bool {
  if (load<i32>(KEYS + key * 16, 4) !== length) return false;
  let known = load<usize>(KEYS + key * 16);
  for (; length > 8; length -= 8, known += 8, text += 8) if (load<u64>(known) !== load<u64>(text)) return false;
  return length === 0 || (load<u64>(known) ^ load<u64>(text)) << (64 - 8 * length) === 0;
}
