import { TastevinError } from '../../base/errors.ts';
import { hashFor } from '../../indexes/partition/functions.ts';
import type { Partitioning } from '../../model/table-config.ts';
import type { Property } from '../properties.ts';

/**
 * Which partitions hold the values, each given as Java prints it. Empty where we cannot be sure to agree with
 * Pinot: it then reads the segment for every query, whereas a wrong list would hide rows.
 */
export function partitionProperties(partitioning: Partitioning, values: Iterable<string>, column: string): Property[] {
  const { functionName, numPartitions, functionConfig = {} } = partitioning;
  const hash = hashFor(partitioning);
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
