import type { FunctionFamily } from './definition.ts';

export const BUILT_IN_FAMILIES: readonly FunctionFamily[] = [];
