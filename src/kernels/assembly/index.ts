// The query engine's hot loops, in AssemblyScript. No kernel allocates: each gets addresses and a count. Buffers have
// 128 spare bytes at their end, so a loop may run to the next multiple of 16 values. A mask is a byte a row, 0 or 1.
// An operand with a `step` of 0 is a constant, repeated over 128 bytes; with 1 it is a vector.
export * from './accumulate';
export * from './arithmetic';
export * from './bitsets';
export * from './champions';
export * from './compare';
export * from './convert';
export * from './extremes';
export * from './gather';
export * from './intern';
export * from './join';
export * from './like';
export * from './masks';
export * from './math';
export * from './merge';
export * from './moments';
export { packCodes, unpackCodes } from './pack';
export * from './partition';
export * from './percentiles';
export * from './small-groups';
export * from './sort';
export * from './spans';
export * from './texts';
export * from './window';
