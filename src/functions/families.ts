import { BASIC_AGGREGATES } from './aggregate/basic.ts';
import { STATISTICS } from './aggregate/statistics.ts';
import type { FunctionFamily } from './definition.ts';
import { ARITHMETIC_OPERATORS } from './scalar/arithmetic-operators.ts';
import { CALENDAR } from './scalar/calendar.ts';
import { CONDITIONAL } from './scalar/conditional.ts';
import { EPOCH } from './scalar/epoch.ts';
import { MATH } from './scalar/math.ts';
import { PREDICATES } from './scalar/predicates.ts';
import { TEXT } from './scalar/text.ts';
import { TIME_TEXT } from './scalar/time-text.ts';
import { ACROSS_ROWS } from './window.ts';

/** Those that most queries use, which are part of the first download. The others are in more-families.ts. */
export const CORE_FAMILIES: readonly FunctionFamily[] = [
  BASIC_AGGREGATES,
  STATISTICS,
  ACROSS_ROWS,
  PREDICATES,
  CONDITIONAL,
  ARITHMETIC_OPERATORS,
  MATH,
  TEXT,
  CALENDAR,
  EPOCH,
  TIME_TEXT,
];
