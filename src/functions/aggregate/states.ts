import { formatHex, parseHex } from '../../base/hex.ts';
import type { Scalar, SqlType } from '../../base/types.ts';
import type { Reducer } from '../runtime.ts';

/** How a state that is a list of values of one type crosses between workers. */
export function listCodec<T extends Scalar = Scalar>(type: SqlType): Pick<Reducer<T[]>, 'serialize' | 'deserialize'> {
  const [serialize, deserialize] = codecOf(type);
  return { serialize, deserialize } as Pick<Reducer<T[]>, 'serialize' | 'deserialize'>;
}

/** The same for a state of any values in nested arrays. Those that JSON lacks go as objects. */
export function plainCodec<State extends readonly unknown[]>(): Pick<Reducer<State>, 'serialize' | 'deserialize'> {
  return {
    serialize: (state) => new TextEncoder().encode(JSON.stringify(state, tag)),
    deserialize: (bytes) => JSON.parse(new TextDecoder().decode(bytes), untag) as State,
  };
}

function tag(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return { long: String(value) };
  if (value instanceof Uint8Array) return { hex: formatHex(value) };
  return typeof value === 'number' && !Number.isFinite(value) ? { double: String(value) } : value;
}

function untag(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const { long, hex, double } = value as Partial<Record<string, string>>;
  if (long !== undefined) return BigInt(long);
  return hex === undefined ? Number(double) : parseHex(hex);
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
