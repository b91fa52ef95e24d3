import type { DataType } from '../../base/types.ts';
import { BLANK_SHAPE, INFINITY_SHAPE } from '../../segment/assembly/codes.ts';
import { BOOLEAN_CELL, JSON_CELL, NUMBER_CELL, STRING_CELL, TEXT_CELL } from '../../spi/cell-kinds.ts';
import { ANY_LENGTH, kindBits, Misfit, type Rule } from './rule.ts';
import { losslessShapes, plainDecimal, settleShape } from './shapes.ts';

const ACCEPTED_KINDS: Partial<Record<DataType, number>> = {
  STRING: kindBits(TEXT_CELL, STRING_CELL, NUMBER_CELL, BOOLEAN_CELL, JSON_CELL),
  JSON: kindBits(NUMBER_CELL, BOOLEAN_CELL, JSON_CELL),
  BIG_DECIMAL: kindBits(TEXT_CELL, NUMBER_CELL),
};

/** For a type that inference chose: a value is stored whole or not at all. */
export function losslessRule(type: DataType): Rule {
  const shapes = losslessShapes(type);
  const misfit = new Misfit(
    `would not be kept exactly as ${type}, the type that the table's first load chose. ` +
      'Load all of the files together, in place of the table.',
  );
  return {
    accepted: ACCEPTED_KINDS[type] ?? shapes & ~INFINITY_SHAPE,
    maxBytes: ANY_LENGTH,
    readsStrings: false,
    convert({ text }, shape) {
      if (type === 'JSON') return JSON.stringify(text);
      if (shape === BLANK_SHAPE) return null;
      if (!(settleShape(shape, text) & shapes)) return misfit;
      return type === 'BIG_DECIMAL' ? plainDecimal(text)! : Number(text);
    },
  };
}
