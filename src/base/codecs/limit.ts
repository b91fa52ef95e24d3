export function within(bytes: Uint8Array, length: number, maxBytes: number): Uint8Array {
  if (length > maxBytes) throw new Error(`a block holds more than ${maxBytes} bytes`);
  return bytes.subarray(0, length);
}
