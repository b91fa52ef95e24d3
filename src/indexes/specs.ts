import type { IndexSpec } from '../segment/metadata.ts';
import type { IndexedTable, SpecReader } from './kind.ts';
import { starTreeSpecs } from './star-tree/specs.ts';

const READERS: readonly SpecReader[] = [
  // One line a kind.
  starTreeSpecs,
];

/** The indexes that a table's config asks for. */
export function indexSpecs(table: IndexedTable): IndexSpec[] {
  return READERS.flatMap((read) => read(table));
}
