import type { IndexSpec } from '../segment/metadata.ts';
import type { IndexedTable, SpecReader } from './kind.ts';
import { jsonSpecs, textSpecs } from './search/specs.ts';
import { bloomSpecs, invertedSpecs, partitionSpecs, rangeSpecs, timestampSpecs } from './standard-specs.ts';
import { starTreeSpecs } from './star-tree/specs.ts';

/** Where several indexes can answer a predicate, the first is used. */
const READERS: readonly SpecReader[] = [
  invertedSpecs,
  rangeSpecs,
  timestampSpecs,
  jsonSpecs,
  textSpecs,
  bloomSpecs,
  partitionSpecs,
  starTreeSpecs,
];

/** The indexes that a table's config asks for. */
export function indexSpecs(table: IndexedTable): IndexSpec[] {
  return READERS.flatMap((read) => read(table));
}
