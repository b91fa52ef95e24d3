import type { IndexKind } from '../kind.ts';
import { chooseTree } from './choose.ts';
import type { StarTreeFacts } from './layout.ts';
import { rollUp } from './roll-up.ts';
import type { StarTreeOptions } from './specs.ts';

/** It answers whole aggregates, where other kinds answer predicates. */
export interface StarTreeKind extends IndexKind<StarTreeOptions, StarTreeFacts> {
  readonly rollUp: typeof rollUp;
  readonly chooseTree: typeof chooseTree;
}

export const STAR_TREE: StarTreeKind = {
  title: 'star-tree',
  build: async (spec, source) => (await import('./build.ts')).buildStarTree(spec, source),
  rollUp,
  chooseTree,
};
