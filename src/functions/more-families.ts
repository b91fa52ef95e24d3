import type { FunctionFamily } from './definition.ts';
import { ARRAYS } from './scalar/arrays.ts';
import { REGEXP } from './scalar/regexp.ts';
import { SEARCH } from './search/family.ts';

/** Fetched together, when a query first names a function that the core families lack. In the order of the reference. */
export const MORE_FAMILIES: readonly FunctionFamily[] = [
  // Aggregates.

  // Scalars.
  REGEXP,
  ARRAYS,

  // Search.
  SEARCH,
];
