// Plain constants, which the TypeScript side imports too.

/** Numbers are packed this many bytes at a time. Both directions may write up to the end of the last block. */
export const BLOCK_BYTES = 2048;
/** A block's least value, its width in bits and, for doubles, its scale. */
export const HEADER_BYTES = 16;
