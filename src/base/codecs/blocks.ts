/** Decompresses one block, and throws if it is damaged or holds more than `maxBytes`. */
export type BlockDecoder = (block: Uint8Array, maxBytes: number) => Uint8Array;

/** Each codec's library is loaded on first use. */
export const BLOCK_DECODERS: Readonly<Record<'lz4' | 'snappy' | 'zlib' | 'zstd', () => Promise<BlockDecoder>>> = {
  lz4: async () => (await import('./lz4.ts')).decodeLz4Block,
  snappy: async () => (await import('./snappy.ts')).decodeSnappyBlock,
  zlib: async () => (await import('./zlib.ts')).decodeZlibBlock,
  zstd: async () => (await import('./zstd.ts')).decodeZstdBlock,
};
