import { DATA_TYPES, type DataType } from '../../base/types.ts';
import { INDEX_MAP_FILE } from '../layout.ts';
import { checkSize, damaged, inColumn, unsupported } from './faults.ts';
import { countOf, requiredText, textOf, type Manifest, type Properties } from './manifest.ts';

export type IndexName = 'dictionary' | 'forward_index' | 'nullvalue_vector';

/** A column as a tarball holds it. */
export interface SourceColumn {
  readonly name: string;
  readonly type: DataType;
  readonly isSingle: boolean;
  readonly isSorted: boolean;
  readonly rowCount: number;
  /** The values in all of the rows. */
  readonly elementCount: number;
  readonly dictionary?: { readonly cardinality: number; readonly idBits: number; readonly paddedLength: number };
  /** Where those that hold its values lie in `columns.psf`. The other indexes only speed up Pinot's queries. */
  readonly indexes: readonly { readonly name: IndexName; readonly start: number; readonly size: number }[];
}

const NAME_LISTS = ['dimension', 'metric', 'datetime', 'complex'].map((kind) => `segment.${kind}.column.names`);
/** Virtual columns, and those that a timestamp index derives, such as `$ts$DAY`. */
const NOT_DATA =
  /^\$(?:docId|hostName|segmentName|.+\$(?:MILLISECOND|SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR))$/;

/** Refuses all that the metadata shows to be unreadable, before any column is read. */
export function sourceColumns({ properties, indexMap, rowCount }: Manifest): SourceColumn[] {
  const version = textOf(properties, 'segment.index.version') ?? 'v1';
  if (version !== 'v3' && rowCount > 0) {
    const remedy = 'Set tableIndexConfig.segmentFormatVersion to v3, and build it again.';
    throw unsupported(`The segment has the ${version} layout`, remedy);
  }
  if (!indexMap && rowCount > 0) throw damaged(`it has no ${INDEX_MAP_FILE}`);
  const listed = new Set([...NAME_LISTS, 'segment.time.column.name'].flatMap((key) => properties.get(key) ?? []));
  const names = [...listed].filter((name) => name !== '' && !NOT_DATA.test(name));
  if (names.length === 0) throw damaged('its metadata names no column');
  // With no such line, Pinot once padded with percent signs.
  if (!/^(?:\0|\\u0000)$/.test(textOf(properties, 'segment.padding.character') ?? '%')) {
    throw unsupported('The segment does not pad its strings with zeros', 'Build it again with a recent Pinot.');
  }
  return names.map((name) => {
    try {
      const column = describeColumn(name, properties, rowCount);
      return { ...column, indexes: rowCount > 0 ? indexesOf(column, indexMap!) : [] };
    } catch (error) {
      throw inColumn(error, name);
    }
  });
}

function describeColumn(name: string, properties: Properties, rowCount: number): Omit<SourceColumn, 'indexes'> {
  const flag = (key: string, fallback: boolean): boolean =>
    (textOf(properties, `column.${name}.${key}`)?.toLowerCase() ?? String(fallback)) === 'true';
  const count = (key: string): number => countOf(properties, `column.${name}.${key}`);
  const written = requiredText(properties, `column.${name}.dataType`).toUpperCase();
  const type = DATA_TYPES.find((known) => known === written);
  if (!type) throw unsupported(`It has the type ${written}`, 'Build the segment with the column as JSON.');

  const isSingle = flag('isSingleValues', true);
  const elementCount = isSingle ? rowCount : count('totalNumberOfEntries');
  checkSize(4 * Math.max(rowCount, elementCount));
  const column = { name, type, isSingle, isSorted: flag('isSorted', false), rowCount, elementCount };
  if (!flag('hasDictionary', true) || rowCount === 0) return column;
  const [cardinality, idBits, paddedLength] = ['cardinality', 'bitsPerElement', 'lengthOfEachEntry'].map(count);
  if (cardinality < 1 || cardinality > elementCount) throw damaged(`its cardinality is ${cardinality}`);
  return { ...column, dictionary: { cardinality, idBits, paddedLength } };
}

function indexesOf(column: Omit<SourceColumn, 'indexes'>, indexMap: Properties): SourceColumn['indexes'] {
  const has = (index: IndexName): boolean => indexMap.has(`${column.name}.${index}.size`);
  if (!has('forward_index')) {
    throw unsupported('It has no forward index', 'Build the segment without forwardIndexDisabled for the column.');
  }
  const names: IndexName[] = ['forward_index'];
  if (column.dictionary) names.push('dictionary');
  if (has('nullvalue_vector')) names.push('nullvalue_vector');
  return names.map((name) => {
    const [start, size] = ['startOffset', 'size'].map((key) => countOf(indexMap, `${column.name}.${name}.${key}`));
    checkSize(size);
    return { name, start, size };
  });
}
