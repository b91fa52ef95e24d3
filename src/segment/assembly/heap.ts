/** Loops may read and write this far past the end of a block. */
const SLACK: usize = 32;
const MIN_GROWTH_PAGES = 64;

let top: usize = 0;

export function heapTop(): usize {
  return top;
}

/** Frees every block that was allocated since the top was at `address`. */
export function releaseTo(address: usize): void {
  top = address;
}

/** Traps when the memory cannot grow. */
export function allocate(bytes: usize): usize {
  return allocateTightly(bytes + SLACK);
}

/** For small blocks that nothing writes past. */
export function allocateTightly(bytes: usize): usize {
  const address = top;
  const end = (u64(address) + u64(bytes) + 7) & ~u64(7);
  const missingPages = i32((end + u64(SLACK)) >> 16) + 1 - memory.size();
  if (missingPages > 0 && memory.grow(max(missingPages, MIN_GROWTH_PAGES)) < 0) unreachable();
  top = usize(end);
  return address;
}

export function allocateZeros(bytes: usize): usize {
  const address = allocate(bytes);
  memory.fill(address, 0, bytes);
  return address;
}
