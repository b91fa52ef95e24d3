import { elementType, type SqlType } from '../base/types.ts';

/** The physical types that kernels tell apart. Ids of 32 bits count as I32. */
export const Lane = { U8: 0, U16: 1, I32: 2, I64: 3, F32: 4, F64: 5, TEXT: 6, BYTES: 7 } as const;
export type Lane = (typeof Lane)[keyof typeof Lane];

export const Test = { EQUAL: 0, LESS: 1, AT_MOST: 2 } as const;
export const Fold = { SUM_DOUBLES: 0, SUM_LONGS: 1, GREATEST: 2, LEAST: 3 } as const;
export const OPERATORS = { '+': 0, '-': 1, '*': 2, '/': 3, '%': 4 } as const;
export const MATH_FUNCTIONS: readonly string[] =
  'abs floor ceiling roundDecimal sign sqrt ln log2 log10 exp sin cos'.split(' ');

const LANES: Record<ReturnType<typeof elementType>, Lane> = {
  BOOLEAN: Lane.U8,
  UNKNOWN: Lane.U8,
  INT: Lane.I32,
  LONG: Lane.I64,
  TIMESTAMP: Lane.I64,
  FLOAT: Lane.F32,
  DOUBLE: Lane.F64,
  STRING: Lane.TEXT,
  JSON: Lane.TEXT,
  BIG_DECIMAL: Lane.TEXT,
  BYTES: Lane.BYTES,
};
const WIDTHS = [1, 2, 4, 8, 4, 8, 0, 0];

export function laneOf(type: SqlType): Lane {
  return LANES[type as keyof typeof LANES] ?? LANES[elementType(type)];
}

/** The bytes of one value, or 0 if that varies. */
export function widthOf(type: SqlType): number {
  return WIDTHS[laneOf(type)];
}

export function idLane(idBytes: number): Lane {
  return idBytes === 1 ? Lane.U8 : idBytes === 2 ? Lane.U16 : Lane.I32;
}
