const MAX_BITS = 15;
const MAX_SYMBOLS = 288;

/** A count shifted left by 9, plus its symbol. */
const SORTED = memory.data(4 * MAX_SYMBOLS);
/** The leaves in the order of `SORTED`, then the inner nodes in the order in which they are made. */
const WEIGHTS = memory.data(8 * MAX_SYMBOLS);
const PARENTS = memory.data(8 * MAX_SYMBOLS);
const DEPTHS = memory.data(2 * MAX_SYMBOLS);
const NEXT_CODES = memory.data(4 * (MAX_BITS + 1));

/**
 * For each symbol, writes its length shifted left by 16, plus its code with the first bit lowest. At least two counts
 * must be above 0. Returns the bits that all the counted symbols take.
 */
export function buildCodes(counts: usize, symbols: u32, codes: usize): u32 {
  const leaves = sortByCount(counts, symbols);
  let flattening: u32 = 0;
  while (!findDepths(leaves, flattening)) flattening++;

  memory.fill(codes, 0, 4 * symbols);
  let bits: u32 = 0;
  for (let leaf: u32 = 0; leaf < leaves; leaf++) {
    const entry = load<u32>(SORTED + 4 * leaf);
    const length = u32(load<u8>(DEPTHS + leaf));
    store<u32>(codes + 4 * (entry & 511), length << 16);
    bits += length * (entry >> 9);
  }
  assignCodes(codes, symbols);
  return bits;
}

function sortByCount(counts: usize, symbols: u32): u32 {
  let size: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const entry = (load<u32>(counts + 4 * symbol) << 9) | symbol;
    if (entry < 512) continue;
    let at = SORTED + 4 * size++;
    for (; at > SORTED && load<u32>(at - 4) > entry; at -= 4) store<u32>(at, load<u32>(at - 4));
    store<u32>(at, entry);
  }
  return size;
}

/** Builds the tree on counts that are halved `flattening` times. Returns whether it is shallow enough. */
function findDepths(leaves: u32, flattening: u32): bool {
  for (let i: u32 = 0; i < leaves; i++) {
    store<u32>(WEIGHTS + 4 * i, max(load<u32>(SORTED + 4 * i) >> (9 + flattening), 1));
  }
  const root: u32 = 2 * leaves - 2;
  for (let node = leaves, leaf: u32 = 0, inner = leaves; node <= root; node++) {
    let weight: u32 = 0;
    for (let side = 0; side < 2; side++) {
      const isLeafLighter = inner === node || load<u32>(WEIGHTS + 4 * leaf) <= load<u32>(WEIGHTS + 4 * inner);
      const child = leaf < leaves && isLeafLighter ? leaf++ : inner++;
      store<u32>(PARENTS + 4 * child, node);
      weight += load<u32>(WEIGHTS + 4 * child);
    }
    store<u32>(WEIGHTS + 4 * node, weight);
  }
  store<u8>(DEPTHS + root, 0);
  for (let node = i32(root) - 1; node >= 0; node--) {
    const depth = i32(load<u8>(DEPTHS + load<u32>(PARENTS + 4 * node))) + 1;
    if (depth > MAX_BITS) return false;
    store<u8>(DEPTHS + node, depth);
  }
  return true;
}

/** Canonical codes: shorter ones first, and those of one length in the order of their symbols. */
function assignCodes(codes: usize, symbols: u32): void {
  memory.fill(NEXT_CODES, 0, 4 * (MAX_BITS + 1));
  for (let at = codes; at < codes + 4 * symbols; at += 4) increment(NEXT_CODES + 4 * load<u16>(at, 2));
  for (let length = 1, first: u32 = 0; length <= MAX_BITS; length++) {
    const count = load<u32>(NEXT_CODES + 4 * length);
    store<u32>(NEXT_CODES + 4 * length, first);
    first = (first + count) << 1;
  }
  for (let at = codes; at < codes + 4 * symbols; at += 4) {
    const length = u32(load<u16>(at, 2));
    store<u16>(at, reversed(load<u32>(NEXT_CODES + 4 * length), length));
    increment(NEXT_CODES + 4 * length);
  }
}

export function reversed(code: u32, length: u32): u32 {
  let result: u32 = 0;
  for (; length > 0; length--, code >>= 1) result = (result << 1) | (code & 1);
  return result;
}

export function increment(counter: usize): void {
  store<u32>(counter, load<u32>(counter) + 1);
}
