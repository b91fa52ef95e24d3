import { formatHex, parseHex } from '../../base/hex.ts';
import type { Scalar, SqlType } from '../../base/types.ts';
import type { Reducer } from '../runtime.ts';

/** How a state that is a list of values of one type crosses between workers. */
export function listCodec<T extends Scalar = Scalar>(type: SqlType): Pick<Reducer<T[]>, 'serialize' | 'deserialize'> {
  const [serialize, deserialize] = codecOf(type);
  return { serialize, deserialize } as Pick<Reducer<T[]>, 'serialize' | 'deserialize'>;
}

function codecOf(type: SqlType): [(values: never[]) => Uint8Array, (bytes: Uint8Array) => Scalar[]] {
  // The bytes are copied, since they may not be aligned.
  switch (type) {
    case 'LONG':
      return [
        (values) => new Uint8Array(BigInt64Array.from(values).buffer),
        (bytes) => [...new BigInt64Array(bytes.slice().buffer)],
      ];
    case 'INT':
    case 'FLOAT':
    case 'DOUBLE':
    case 'TIMESTAMP':
      return [
        (values) => new Uint8Array(Float64Array.from(values).buffer),
        (bytes) => [...new Float64Array(bytes.slice().buffer)],
      ];
    case 'BYTES':
      return [
        (values) => toJson(values.map(formatHex)),
        (bytes) => fromJson(bytes).map((hex) => parseHex(hex as string)!),
      ];
    default:
      return [toJson, fromJson];
  }
}

function toJson(values: readonly Scalar[]): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(values));
}

function fromJson(bytes: Uint8Array): Scalar[] {
  return JSON.parse(new TextDecoder().decode(bytes)) as Scalar[];
}
