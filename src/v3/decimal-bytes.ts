// A stored BIG_DECIMAL: a 16-bit scale, then the unscaled value in two's complement, both big-endian.
import { decimalValue, toDecimal } from '../base/decimal.ts';
import { TastevinError } from '../base/errors.ts';
import { formatHex } from '../base/hex.ts';

const MAX_SCALE = 0x7fff;

/** 100 is written as 1 with a scale of -2, as Pinot's ingestion writes it: a broker groups by bytes, not by value. */
export function encodeDecimal(text: string): Uint8Array {
  let end = text.length;
  if (text !== '0' && !text.includes('.')) while (text[end - 1] === '0' && text.length - end < MAX_SCALE) end--;
  const { unscaled, scale } = toDecimal(text.slice(0, end));
  if (scale > MAX_SCALE) {
    const cause = `A decimal has ${scale} digits after its point, and Pinot stores at most ${MAX_SCALE}`;
    throw new TastevinError('LIMIT_EXCEEDED', `${cause}. Declare the column as a STRING.`);
  }
  const size = ((unscaled < 0n ? ~unscaled : unscaled).toString(2).length >> 3) + 1;
  const digits = BigInt.asUintN(8 * size, unscaled)
    .toString(16)
    .padStart(2 * size, '0');
  const bytes = new Uint8Array(2 + size);
  const storedScale = scale - (text.length - end);
  [bytes[0], bytes[1]] = [storedScale >> 8, storedScale];
  for (let i = 0; i < size; i++) bytes[2 + i] = parseInt(digits.slice(2 * i, 2 * i + 2), 16);
  return bytes;
}

/** Plain text with no trailing zeros. Throws a RangeError if the bytes are too few. */
export function decodeDecimal(bytes: Uint8Array): string {
  if (bytes.length < 3) throw new RangeError('A decimal takes at least three bytes.');
  const scale = ((bytes[0] << 24) >> 16) | bytes[1];
  const unscaled = BigInt.asIntN(8 * (bytes.length - 2), BigInt(`0x${formatHex(bytes.subarray(2))}`));
  return decimalValue(scale < 0 ? { unscaled: unscaled * 10n ** BigInt(-scale), scale: 0 } : { unscaled, scale });
}
