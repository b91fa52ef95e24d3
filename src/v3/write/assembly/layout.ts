// Plain constants, which the TypeScript side imports too: the compressor's fixed memory, above its static data.

/** The most bytes that one call compresses. */
export const SLICE_BYTES = 1 << 20;
/** Starts more than a window past 0, so that an empty slot of the hash table is too far away to match. */
export const INPUT = 1 << 16;
/** Leaves room for reading a word past the input's end. */
export const OUTPUT = INPUT + SLICE_BYTES + 64;
/** Leaves room for the headers of stored blocks. */
export const SCRATCH = OUTPUT + SLICE_BYTES + 1024;
export const MEMORY_BYTES = SCRATCH + (1 << 18);
