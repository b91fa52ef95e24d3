import { isArrayType, isNumeric } from '../../base/types.ts';
import type { TableColumn } from '../../model/columns.ts';
import type { IndexSpec } from '../../segment/metadata.ts';
import type { IndexedTable } from '../kind.ts';

/** One entry of Pinot's `starTreeIndexConfigs`. */
interface StarTreeConfig {
  readonly dimensionsSplitOrder: readonly string[];
  readonly skipStarNodeCreationForDimensions?: readonly string[];
  readonly functionColumnPairs?: readonly string[];
  readonly aggregationConfigs?: readonly { readonly aggregationFunction: string; readonly columnName: string }[];
  readonly maxLeafRecords?: number;
}

export interface StarTreeOptions {
  readonly dimensions: readonly string[];
  /** Only for the default tree, where each segment picks and orders these and the dimensions by their cardinality. */
  readonly times?: readonly string[];
  readonly starless: readonly string[];
  /** A function's name in capitals, and a column or `*`. */
  readonly pairs: readonly (readonly [aggregate: string, column: string])[];
  readonly maxLeafRecords: number;
}

const DEFAULT_LEAF_RECORDS = 10_000;

export function starTreeSpecs({ config, columns }: IndexedTable): IndexSpec<StarTreeOptions>[] {
  const { starTreeIndexConfigs, enableDefaultStarTree } = config.tableIndexConfig;
  const trees = ((starTreeIndexConfigs ?? []) as readonly StarTreeConfig[]).map(configuredTree);
  if (enableDefaultStarTree === true) trees.push(defaultTree(columns));
  return trees.map((options, at) => {
    const named = new Set([...options.dimensions, ...(options.times ?? []), ...options.pairs.map(([, name]) => name)]);
    return {
      kind: 'star-tree',
      name: options.times ? 'default' : String(at),
      columns: columns.map(({ name }) => name).filter((name) => named.has(name)),
      options,
    };
  });
}

function configuredTree(tree: StarTreeConfig): StarTreeOptions {
  const { functionColumnPairs, aggregationConfigs, maxLeafRecords = 0 } = tree;
  const pairs = [
    ...(functionColumnPairs ?? []).map((pair) => pair.split(/__(.*)/s)),
    ...(aggregationConfigs ?? []).map(({ aggregationFunction, columnName }) => [aggregationFunction, columnName]),
  ];
  return {
    dimensions: [...new Set(tree.dimensionsSplitOrder)],
    starless: tree.skipStarNodeCreationForDimensions ?? [],
    pairs: pairs.map(([aggregate, column = '*']) => [aggregate.replaceAll('_', '').toUpperCase(), column]),
    maxLeafRecords: maxLeafRecords > 0 ? maxLeafRecords : DEFAULT_LEAF_RECORDS,
  };
}

function defaultTree(columns: readonly TableColumn[]): StarTreeOptions {
  const inRole = (role: TableColumn['role']): TableColumn[] =>
    columns.filter((column) => column.role === role && !isArrayType(column.type));
  const sums = inRole('METRIC').flatMap(({ name, type }) => (isNumeric(type) ? [['SUM', name] as const] : []));
  return {
    dimensions: inRole('DIMENSION').map(({ name }) => name),
    times: inRole('DATE_TIME').map(({ name }) => name),
    starless: [],
    pairs: [['COUNT', '*'], ...sums],
    maxLeafRecords: DEFAULT_LEAF_RECORDS,
  };
}
