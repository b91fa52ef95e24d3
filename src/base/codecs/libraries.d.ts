// What is used of the codec libraries that ship no types.

declare module 'lz4js' {
  /** Gives the position in `target` after the last byte. Bytes past its end are counted, but dropped. */
  export function decompressBlock(
    source: Uint8Array,
    target: Uint8Array,
    sourceStart: number,
    sourceLength: number,
    targetStart: number,
  ): number;
}

declare module 'snappyjs' {
  export function uncompress(compressed: Uint8Array, maxLength: number): Uint8Array;
}
