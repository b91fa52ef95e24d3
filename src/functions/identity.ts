import { stripTrailingZeros } from '../base/decimal.ts';
import { formatHex } from '../base/hex.ts';
import type { Scalar, SqlType } from '../base/types.ts';

/** Maps values that compare as equal to one key of a Set or Map. */
export function identityFor(type: SqlType): (value: Scalar) => Scalar {
  if (type === 'BYTES') return (value) => formatHex(value as Uint8Array);
  if (type === 'BIG_DECIMAL') return (value) => stripTrailingZeros(value as string);
  return (value) => value;
}
