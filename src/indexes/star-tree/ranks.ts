/** A number below `count` for each item. Items are equal, or ordered, as their numbers are. */
export interface Ranks {
  readonly of: Int32Array;
  readonly count: number;
}

/** A table of all possible pairs beats sorting until it has this many places for each item. */
const PLACES_PER_ITEM = 4;

/** Ranks items by `major` and then by `minor`, with no number left unused. */
export function rankPairs(major: Ranks, minor: Ranks): Ranks {
  const isDense = major.count * minor.count <= PLACES_PER_ITEM * major.of.length;
  return isDense ? rankByTable(major, minor) : rankBySorting(major, minor);
}

function rankByTable({ of: major, count: majorCount }: Ranks, { of: minor, count: minorCount }: Ranks): Ranks {
  const table = new Int32Array(majorCount * minorCount);
  const ranks = new Int32Array(major.length);
  for (let i = 0; i < ranks.length; i++) table[(ranks[i] = major[i] * minorCount + minor[i])] = 1;
  let count = 0;
  for (let place = 0; place < table.length; place++) if (table[place] !== 0) table[place] = count++;
  for (let i = 0; i < ranks.length; i++) ranks[i] = table[ranks[i]];
  return { of: ranks, count };
}

function rankBySorting(major: Ranks, minor: Ranks): Ranks {
  const order = sortedBy(major, sortedBy(minor, sequence(major.of.length)));
  const ranks = new Int32Array(order.length);
  let count = 0;
  for (let i = 0; i < order.length; i++) {
    const item = order[i];
    if (i === 0 || major.of[item] !== major.of[order[i - 1]] || minor.of[item] !== minor.of[order[i - 1]]) count++;
    ranks[item] = count - 1;
  }
  return { of: ranks, count };
}

/** A stable counting sort of all the items. */
function sortedBy({ of: keys, count }: Ranks, items: Int32Array): Int32Array {
  const starts = new Int32Array(count + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 1; key < count; key++) starts[key] += starts[key - 1];
  const sorted = new Int32Array(items.length);
  for (let i = 0; i < items.length; i++) sorted[starts[keys[items[i]]]++] = items[i];
  return sorted;
}

export function sequence(length: number): Int32Array {
  const items = new Int32Array(length);
  for (let i = 0; i < length; i++) items[i] = i;
  return items;
}

/** The chosen values, in an array of the same class. */
export function pick<Values extends { [index: number]: number | bigint }>(
  values: Values,
  rows: ArrayLike<number>,
): Values {
  const picked = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}
