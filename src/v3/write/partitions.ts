import { TastevinError } from '../../base/errors.ts';
import type { Property } from '../properties.ts';
import { arrayHash, murmur2, murmur3, stringHash } from './hashes.ts';

/** One entry of a table config's `columnPartitionMap`. */
export interface Partitioning {
  readonly functionName: string;
  readonly numPartitions: number;
  readonly functionConfig?: Readonly<Record<string, string>>;
}

/** Gives a number that is not negative, whose remainder is the partition; undefined for a value that has none. */
type Hash = (text: string) => number | undefined;

const encoder = new TextEncoder();
const withoutSign = (hash: number): number => hash & 0x7fff_ffff;

/**
 * Which partitions hold the values, each given as Java prints it. Empty where we cannot be sure to agree with
 * Pinot: it then reads the segment for every query, whereas a wrong list would hide rows.
 */
export function partitionProperties(partitioning: Partitioning, values: Iterable<string>, column: string): Property[] {
  const { functionName, numPartitions, functionConfig = {} } = partitioning;
  const hash = numPartitions > 0 ? hashFor(partitioning) : undefined;
  if (!hash) return [];
  const partitions = new Set<number>();
  for (const value of values) {
    const number = hash(value);
    if (number === undefined) {
      const cause = `Column "${column}" is partitioned by ${functionName}, but holds "${value.slice(0, 60)}"`;
      throw new TastevinError('INVALID_CONFIG', `${cause}, which is not a whole number. Partition it by Murmur.`);
    }
    if (partitions.add(number % numPartitions).size === numPartitions) break;
  }
  return [
    ['partitionFunction', functionName],
    ['numPartitions', numPartitions],
    ['partitionValues', [...partitions].sort((a, b) => a - b)],
    ...Object.entries(functionConfig).map(([key, value]): Property => [`partitionFunctionConfig.${key}`, value]),
  ];
}

function hashFor({ functionName, numPartitions, functionConfig = {} }: Partitioning): Hash | undefined {
  const { seed, variant, columnValues, columnValuesDelimiter } = functionConfig;
  switch (functionName.toLowerCase()) {
    case 'modulo':
      return (text) =>
        /^[+-]?\d+$/.test(text) ? Number(BigInt(text) % BigInt(numPartitions)) + numPartitions : undefined;
    case 'murmur':
    case 'murmur2':
      return (text) => withoutSign(murmur2(encoder.encode(text)));
    case 'murmur3':
      if (variant && variant !== 'x86_32') return undefined;
      return (text) => withoutSign(murmur3(encoder.encode(text), Number(seed || 0)));
    case 'hashcode':
      return (text) => withoutSign(Math.abs(stringHash(text)));
    case 'bytearray':
      return (text) => withoutSign(Math.abs(arrayHash(encoder.encode(text))));
    case 'boundedcolumnvalue':
      return columnValues && columnValuesDelimiter ? placeIn(columnValues, columnValuesDelimiter) : undefined;
    default:
      return undefined;
  }
}

/** Counts from 1, whatever the case; 0 is for all other values. Each character of `delimiters` separates. */
function placeIn(list: string, delimiters: string): Hash {
  const separated = Array.from(delimiters).reduce((text, other) => text.replaceAll(other, delimiters[0]), list);
  const values = separated.split(delimiters[0]).filter(Boolean).map(foldCase);
  return (text) => values.indexOf(foldCase(text)) + 1;
}

/** As Java's `equalsIgnoreCase` does: one character at a time, and never into several. */
function foldCase(text: string): string {
  return text.replace(/./gsu, (character) => {
    const upper = character.toUpperCase();
    return (upper.length === character.length ? upper : character).toLowerCase().slice(0, character.length);
  });
}
