import { randomFrom } from '../../exec/support/random.ts';
import { FIELDS, isList } from './tables.ts';

/** The parts of a table config that ask for a random choice of indexes and encodings. */
export function randomIndexes(seed: number) {
  const { chance, pick } = randomFrom(seed + 1_000_000);
  const columns = FIELDS.filter(({ kind }) => kind !== 'json');
  const some = (odds: number, fields = columns) => fields.filter(() => chance(odds)).map(({ name }) => name);
  const singles = columns.filter(({ kind }) => !isList(kind));
  const starTree = (dimensionsSplitOrder: string[]) => ({
    dimensionsSplitOrder,
    skipStarNodeCreationForDimensions: dimensionsSplitOrder.filter(() => chance(0.2)),
    functionColumnPairs: ['id', 'i', 'j', 'l', 'd', 'r', 'xi', 'xl', 'xd', 'f']
      .flatMap((name) => ['SUM', 'MIN', 'MAX', 'AVG', 'MINMAXRANGE'].map((fold) => `${fold}__${name}`))
      .concat('COUNT__*'),
    maxLeafRecords: pick([1, 5, 100]),
  });
  const dimensions = [[...new Set(['i', 's', ...some(0.2, singles)])], some(0.95, singles).reverse()];
  const raw = seed % 3 === 2 ? some(0.5, singles) : undefined;
  const takesRange = ({ name, type }) => !raw?.includes(name) || ['INT', 'LONG', 'FLOAT', 'DOUBLE'].includes(type);
  return {
    tableIndexConfig: {
      invertedIndexColumns: some(0.6),
      rangeIndexColumns: some(0.6, columns.filter(takesRange)),
      bloomFilterColumns: some(0.6).filter((name) => name !== 'b'),
      sortedColumn: [pick(singles).name],
      jsonIndexColumns: ['doc'],
      ...(raw ? { noDictionaryColumns: raw } : { starTreeIndexConfigs: dimensions.map(starTree) }),
    },
    fieldConfigList: [{ name: 'ts', timestampConfig: { granularities: ['DAY', 'WEEK', 'MONTH'] } }],
  };
}
