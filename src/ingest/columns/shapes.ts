import { parseDecimal, stripTrailingZeros } from '../../base/decimal.ts';
import type { DataType } from '../../base/types.ts';
import {
  BLANK_SHAPE,
  BOOLEAN_SHAPE,
  DECIMAL_SHAPE,
  DOUBLE_SHAPE,
  INFINITY_SHAPE,
  INT_SHAPE,
  INTEGER_SHAPES,
  JSON_SHAPE,
  LOCAL_TIME_SHAPE,
  LONG_ID_SHAPE,
  LONG_SHAPE,
  NAN_SHAPE,
  UNSURE_SHAPE,
  UTC_TIME_SHAPE,
} from '../../segment/assembly/codes.ts';

export const NUMBER_SHAPES = INTEGER_SHAPES | DOUBLE_SHAPE | DECIMAL_SHAPE;

/** The shapes that each type holds with no loss, narrowest type first. */
const LOSSLESS_SHAPES: readonly (readonly [DataType, number])[] = [
  ['INT', INT_SHAPE],
  ['LONG', INTEGER_SHAPES],
  ['DOUBLE', INT_SHAPE | LONG_SHAPE | DOUBLE_SHAPE | NAN_SHAPE | INFINITY_SHAPE],
  ['BIG_DECIMAL', NUMBER_SHAPES | LONG_ID_SHAPE],
  ['BOOLEAN', BOOLEAN_SHAPE],
  ['TIMESTAMP', LOCAL_TIME_SHAPE | UTC_TIME_SHAPE],
];

export function losslessShapes(type: DataType): number {
  return LOSSLESS_SHAPES.find(([candidate]) => candidate === type)?.[1] ?? 0;
}

/** The narrowest type that keeps every value of a column with this set of shapes. */
export function typeFor(allShapes: number): DataType {
  if (allShapes & JSON_SHAPE) return 'JSON';
  const shapes = allShapes & ~BLANK_SHAPE;
  const isIds = shapes & LONG_ID_SHAPE && !(shapes & (DOUBLE_SHAPE | DECIMAL_SHAPE));
  // Times with no zone cannot be placed among those in UTC.
  const mixesZones = shapes & LOCAL_TIME_SHAPE && shapes & UTC_TIME_SHAPE;
  if (shapes === 0 || isIds || mixesZones) return 'STRING';
  return LOSSLESS_SHAPES.find(([, held]) => (shapes & ~held) === 0)?.[0] ?? 'STRING';
}

/** Decides what Wasm was unsure of. */
export function settleShape(shape: number, text: string): number {
  if (shape !== UNSURE_SHAPE) return shape;
  return readsBack(text, Number(text)) ? DOUBLE_SHAPE : DECIMAL_SHAPE;
}

/** Whether a double prints as the number that the text spells. */
export function readsBack(text: string, double: number): boolean {
  const printed = String(double);
  return printed === text || (Number.isFinite(double) && plainDecimal(printed) === plainDecimal(text));
}

/** A BIG_DECIMAL in its one spelling. */
export function plainDecimal(text: string): string | undefined {
  const decimal = parseDecimal(text);
  return decimal && stripTrailingZeros(decimal);
}
