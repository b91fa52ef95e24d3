import type { TableColumn } from '../model/columns.ts';
import type { SegmentContent } from '../segment/metadata.ts';
import type { Crew } from './crew.ts';
import { placed, type Part } from './read-files.ts';

/**
 * Gives a range's segments the table's types, once inference has chosen them from all of the input. It reads the range
 * again for the columns that it built in another type or not at all. A segment leaves out those with no value in it.
 */
export async function settleColumns(
  crew: Crew,
  file: string,
  part: Part,
  columns: ReadonlyMap<string, TableColumn>,
): Promise<SegmentContent[]> {
  const segments = part.segments.map(({ rowCount, columns: built, evidence }) => {
    const types = new Map(built.map(({ name, type }) => [name, type]));
    const stale = evidence.filter(({ name, shapes }) => shapes !== 0 && types.get(name) !== columns.get(name)!.type);
    const table = {
      columns: stale.map(({ name }) => columns.get(name)!),
      isDeclared: false,
      refusesOtherFields: false,
      continueOnError: false,
    };
    return { rowCount, table };
  });
  const redone = segments.some(({ table }) => table.columns.length > 0)
    ? await placed(
        crew.readPart({ ...part.job, plan: { kind: 'redo', segments } }, () => undefined),
        file,
        part.linesBefore,
      )
    : undefined;
  return part.segments.map(({ id, rowCount, columns: built, evidence }, i) => {
    const latest = new Map([...built, ...(redone?.segments[i].columns ?? [])].map((column) => [column.name, column]));
    return { id, rowCount, columns: evidence.flatMap(({ name }) => latest.get(name) ?? []) };
  });
}
