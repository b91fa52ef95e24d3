import { CHILD_END, END, FIRST_CHILD, NODE_FIELDS, STAR, START, TOTAL } from './layout.ts';

/** How a query treats the dimensions, by their depth. */
export interface Descent {
  /** The stored nodes. What it returns is not used after a call of `test`. */
  nodes(): Int32Array;
  /** The dimensions that the query reads, for which a star will not do. */
  readonly depths: ReadonlySet<number>;
  /**
   * Given one row of each node that a dimension splits into, says which of them the query wants: the places of those,
   * or undefined for all. `isEvery` is false if some rows were already taken from leaves above, and so go untested.
   */
  test(depth: number, rows: readonly number[], isEvery: boolean): Int32Array | undefined;
}

/** The rows of a tree that stand, once each, for the segment's rows that a query wants: pairs of a start and an end. */
export function descend(descent: Descent): number[] {
  const runs: number[] = [];
  const take = (start: number, end: number): void => {
    if (runs.at(-1) === start) runs[runs.length - 1] = end;
    else runs.push(start, end);
  };
  const deepest = Math.max(-1, ...descent.depths);
  let level = [0];
  for (let depth = 0; depth <= deepest && level.length > 0; depth++) {
    const nodes = descent.nodes();
    const isRead = descent.depths.has(depth);
    const children: number[] = [];
    for (const node of level) {
      const at = node * NODE_FIELDS;
      if (nodes[at + FIRST_CHILD] === 0) take(nodes[at + START], nodes[at + END]);
      else if (!isRead && nodes[at + STAR] !== 0) children.push(nodes[at + STAR]);
      else for (let child = nodes[at + FIRST_CHILD]; child < nodes[at + CHILD_END]; child++) children.push(child);
    }
    const firstRows = isRead ? children.map((child) => nodes[child * NODE_FIELDS + START]) : [];
    const kept = firstRows.length > 0 ? descent.test(depth, firstRows, runs.length === 0) : undefined;
    level = kept ? Array.from(kept, (place) => children[place]) : children;
  }
  const nodes = descent.nodes();
  for (const node of level) take(nodes[node * NODE_FIELDS + TOTAL], nodes[node * NODE_FIELDS + TOTAL] + 1);
  return runs;
}
