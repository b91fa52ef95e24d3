// Grows a star-tree a level at a time, so that the work for all the nodes of a level is a few passes over arrays.
import { CHILD_END, END, FIRST_CHILD, NODE_FIELDS, STAR, START, TOTAL } from './layout.ts';
import { pick, rankPairs, sequence, type Ranks } from './ranks.ts';
import { withGroups, type Tally } from './tallies.ts';

export interface Dimension {
  /** Of the segment's rows. */
  readonly codes: Ranks;
  readonly hasStars: boolean;
}

export interface Tree {
  readonly nodes: Int32Array;
  /** For each row, one of the segment's rows that it stands for. They agree in every dimension that a query reads. */
  readonly samples: Int32Array;
  readonly tallies: readonly Tally[];
}

/** Star nodes can multiply the rows at each level. None is made that could take a tree past this many. */
function mostRows(segmentRows: number): number {
  return 4 * segmentRows + 100_000;
}

/** `tallies` are of the segment's rows. They are taken one at a time, so that only one need be in memory. */
export function growTree(dimensions: readonly Dimension[], tallies: Iterable<Tally>, maxLeafRecords: number): Tree {
  const tree = new Grower(dimensions, tallies);
  let splitting = [0];
  for (let depth = 0; depth < dimensions.length && splitting.length > 0; depth++) {
    splitting = tree.split(splitting, depth).filter((node) => tree.sizeOf(node) > maxLeafRecords);
  }
  return { nodes: tree.nodes.slice(0, tree.nodeCount * NODE_FIELDS), samples: tree.samples, tallies: tree.tallies };
}

class Grower {
  nodes = new Int32Array(NODE_FIELDS);
  nodeCount = 0;
  samples: Int32Array;
  tallies: Tally[];
  /** For each depth, the segment's rows ranked by the dimensions from there on. */
  readonly #tails: Ranks[] = [];
  readonly #mostRows: number;

  constructor(
    private readonly dimensions: readonly Dimension[],
    tallies: Iterable<Tally>,
  ) {
    const segmentRows = sequence(dimensions[0].codes.of.length);
    this.#mostRows = mostRows(segmentRows.length);
    this.#tails[dimensions.length] = { of: new Int32Array(segmentRows.length), count: 1 };
    for (let depth = dimensions.length - 1; depth >= 0; depth--) {
      this.#tails[depth] = rankPairs(dimensions[depth].codes, this.#tails[depth + 1]);
    }
    const groups = this.#tails[0];
    this.samples = new Int32Array(groups.count);
    for (let row = 0; row < segmentRows.length; row++) this.samples[groups.of[row]] = row;
    this.tallies = Array.from(tallies, (tally) => withGroups(tally, segmentRows, groups, true));
    this.#addTotals([this.#addNode(0, groups.count)]);
  }

  sizeOf(node: number): number {
    return this.#get(node, END) - this.#get(node, START);
  }

  /** Gives the nodes their children, and returns those: the stars first, as they serve the most queries. */
  split(parents: readonly number[], depth: number): number[] {
    const { codes, hasStars } = this.dimensions[depth];
    const children: number[] = [];
    const starred: number[] = [];
    let room = this.#mostRows - this.samples.length;
    for (const parent of parents) {
      const first = this.nodeCount;
      this.#addChildren(parent, codes.of);
      for (let child = first; child < this.nodeCount; child++) children.push(child);
      if (!hasStars || this.nodeCount - first === 1 || this.sizeOf(parent) > room) continue;
      room -= this.sizeOf(parent);
      starred.push(parent);
    }
    this.#addTotals(children);
    return [...this.#addStars(starred, depth), ...children];
  }

  #addChildren(parent: number, codes: Int32Array): void {
    const { samples } = this;
    const end = this.#get(parent, END);
    this.#set(parent, FIRST_CHILD, this.nodeCount);
    for (let start = this.#get(parent, START), row = start + 1; row <= end; row++) {
      if (row < end && codes[samples[row]] === codes[samples[start]]) continue;
      this.#addNode(start, row);
      start = row;
    }
    this.#set(parent, CHILD_END, this.nodeCount);
  }

  #addTotals(nodes: readonly number[]): void {
    const needy = nodes.filter((node) => this.sizeOf(node) > 1);
    needy.forEach((node, at) => this.#set(node, TOTAL, this.samples.length + at));
    const { rows, owners } = this.#rowsOf(needy);
    this.#addRows(rows, owners);
  }

  #addStars(parents: readonly number[], depth: number): number[] {
    if (parents.length === 0) return [];
    const { rows, owners } = this.#rowsOf(parents);
    const tail = this.#tails[depth + 1];
    const groups = rankPairs(owners, { of: pick(tail.of, pick(this.samples, rows)), count: tail.count });
    const ends = new Int32Array(parents.length + 1);
    for (let i = 0; i < rows.length; i++) ends[owners.of[i] + 1] = Math.max(ends[owners.of[i] + 1], groups.of[i] + 1);
    const first = this.samples.length;
    this.#addRows(rows, groups);
    return parents.map((parent, at) => {
      const star = this.#addNode(first + ends[at], first + ends[at + 1]);
      this.#set(star, TOTAL, this.#get(parent, TOTAL));
      this.#set(parent, STAR, star);
      return star;
    });
  }

  /** The rows of some nodes, each with its node's place among them. */
  #rowsOf(nodes: readonly number[]): { rows: Int32Array; owners: Ranks } {
    const rows = new Int32Array(nodes.reduce((sum, node) => sum + this.sizeOf(node), 0));
    const owners = new Int32Array(rows.length);
    let at = 0;
    nodes.forEach((node, owner) => {
      for (let row = this.#get(node, START), end = this.#get(node, END); row < end; row++, at++) {
        rows[at] = row;
        owners[at] = owner;
      }
    });
    return { rows, owners: { of: owners, count: nodes.length } };
  }

  /** Appends a row for each group of the given rows. */
  #addRows(rows: Int32Array, groups: Ranks): void {
    if (groups.count === 0) return;
    const first = this.samples.length;
    const samples = new Int32Array(first + groups.count);
    samples.set(this.samples);
    for (let i = 0; i < rows.length; i++) samples[first + groups.of[i]] = samples[rows[i]];
    this.samples = samples;
    this.tallies.forEach((tally, at) => (this.tallies[at] = withGroups(tally, rows, groups, false)));
  }

  /** Its total is its first row until it is given another. */
  #addNode(start: number, end: number): number {
    if (this.nodeCount * NODE_FIELDS === this.nodes.length) {
      const grown = new Int32Array(this.nodes.length * 2);
      grown.set(this.nodes);
      this.nodes = grown;
    }
    const node = this.nodeCount++;
    this.#set(node, START, start);
    this.#set(node, END, end);
    this.#set(node, TOTAL, start);
    return node;
  }

  #get(node: number, field: number): number {
    return this.nodes[node * NODE_FIELDS + field];
  }

  #set(node: number, field: number, value: number): void {
    this.nodes[node * NODE_FIELDS + field] = value;
  }
}
