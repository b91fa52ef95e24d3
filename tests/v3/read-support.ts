import { expect } from 'vitest';
import { comparatorFor } from '../../src/base/compare.ts';
import { elementType, type Scalar } from '../../src/base/types.ts';
import type { Database } from '../../src/client/database.ts';
import { fieldSpecs } from '../../src/model/columns.ts';
import type { Schema } from '../../src/model/schema.ts';
import type { BuiltColumn } from '../../src/segment/metadata.ts';
import { importSteps } from '../../src/v3/read/importer.ts';
import { idBytesFor } from '../../src/vector/column.ts';
import { columnToValues, entriesToScalars } from '../../src/vector/values.ts';

/** The rows of a table of one segment, each in the order of `fieldSpecs`. */
export async function rowsOf(db: Database, table: string, schema: Schema) {
  const names = fieldSpecs(schema).map(({ name }) => `"${name.replaceAll('"', '""')}"`);
  return (await db.query(`SELECT ${names.join(', ')} FROM "${table}"`)).rows();
}

/** The columns that a tarball would be stored as, each checked against what segment metadata promises. */
export async function checkedColumns(blob: Blob): Promise<Map<string, BuiltColumn>> {
  const built = new Map<string, BuiltColumn>();
  const writeColumns = async (_: string, columns: readonly BuiltColumn[]) =>
    columns.map((column) => {
      built.set(column.name, column);
      return { ...column, type: column.data.type, buffers: {} };
    });
  const steps = importSteps({ name: 'tarball', blob }, 'id', { writeColumns });
  while (!(await steps.next()).done);
  built.forEach(checkInvariants);
  return built;
}

function checkInvariants({ data, ...facts }: BuiltColumn, name: string) {
  const compare = comparatorFor(elementType(data.type));
  const rises = (values: Scalar[], most: number) => values.every((one, i) => !i || compare(values[i - 1], one) <= most);
  const [entries, rows] = [entriesToScalars(data), columnToValues(data)];
  const present = (rows.flat().filter((value) => value !== null) as Scalar[]).sort(compare);
  const bounds = present.length > 0 ? [present[0], present.at(-1)!] : [];
  const isLong = data.offsets && bounds.some((bound) => Buffer.byteLength(bound as string) > 512);
  expect(facts).toEqual({
    name,
    cardinality: data.ids || data.listOffsets ? entries.length : undefined,
    nullCount: rows.filter((row) => row === null).length,
    ...(!isLong && { min: bounds[0], max: bounds[1] }),
    isSorted: !data.listOffsets && rises(columnToValues({ ...data, validity: undefined }) as Scalar[], 0),
  });
  expect(
    entries.filter((entry) => Object.is(entry, -0)),
    name,
  ).toEqual([]);
  if (!data.ids) return;
  expect(rises(entries, -1), name).toBe(true);
  expect(data.ids.BYTES_PER_ELEMENT, name).toBe(idBytesFor(entries.length));
}
