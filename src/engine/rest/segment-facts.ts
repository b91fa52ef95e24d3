import { formatHex } from '../../base/hex.ts';
import { shortestFloat } from '../../base/number-text.ts';
import { elementType, isArrayType, type Scalar, type SqlType } from '../../base/types.ts';
import { tableColumns } from '../../model/columns.ts';
import { withoutType } from '../../model/names.ts';
import type { Schema } from '../../model/schema.ts';
import { timeBounds } from '../../model/segment-name.ts';
import type { TableConfig } from '../../model/table-config.ts';
import type { ColumnMeta, SegmentMeta } from '../../segment/metadata.ts';
import type { TableState } from '../../store/catalog.ts';
import { columnBytes, storedBytes, storedRows } from '../jobs/segment-totals.ts';
import { timeColumnMillis } from '../jobs/time-column.ts';

export function tableMetadata({ config, segments }: TableState): object {
  return {
    tableName: config.tableName,
    diskSizeInBytes: storedBytes(segments),
    numSegments: segments.length,
    numRows: storedRows(segments),
  };
}

export function tableSize({ config, segments }: TableState): object {
  const sizeOf = (some: readonly SegmentMeta[]): object => {
    const bytes = storedBytes(some);
    return { reportedSizeInBytes: bytes, estimatedSizeInBytes: bytes };
  };
  const total = { ...sizeOf(segments), reportedSizePerReplicaInBytes: storedBytes(segments) };
  const bySegment = Object.fromEntries(segments.map((segment) => [segment.name, sizeOf([segment])]));
  return {
    tableName: withoutType(config.tableName),
    ...total,
    offlineSegments: { ...total, missingSegments: 0, segments: bySegment },
    realtimeSegments: null,
  };
}

/** What Pinot's servers say of a segment, with the facts of the `wanted` columns, where `*` is all. */
export async function segmentMetadata(
  segment: SegmentMeta,
  schema: Schema,
  config: TableConfig,
  wanted: readonly string[],
): Promise<object> {
  const { min, max } = timeBounds(config, [segment]);
  const toMillis = await timeColumnMillis(schema, config);
  const [start, end] = [min, max].map((bound) => (bound === undefined ? undefined : toMillis(bound)));
  const roles = new Map(tableColumns(schema, config).map(({ name, role }) => [name, role]));
  const columns = segment.columns.filter(
    ({ name }) => roles.has(name) && (wanted.includes('*') || wanted.includes(name)),
  );
  return {
    segmentName: segment.name,
    schemaName: schema.schemaName,
    creationTimeMillis: segment.createdAt,
    timeColumn: config.segmentsConfig.timeColumnName ?? null,
    startTimeMillis: start ?? null,
    endTimeMillis: end ?? null,
    totalDocs: segment.rowCount,
    sizeInBytes: storedBytes([segment]),
    columns: columns.map((column) => columnFacts(column, roles.get(column.name)!, segment.rowCount)),
  };
}

function columnFacts(column: ColumnMeta, fieldType: string, totalDocs: number): object {
  const { name, type, cardinality, nullCount, isSorted } = column;
  return {
    columnName: name,
    dataType: elementType(type),
    fieldType,
    singleValue: !isArrayType(type),
    totalDocs,
    hasDictionary: cardinality !== undefined,
    cardinality: cardinality ?? null,
    sorted: isSorted,
    minValue: boundJson(column.min, type),
    maxValue: boundJson(column.max, type),
    nullCount,
    sizeInBytes: columnBytes(column),
  };
}

function boundJson(value: Scalar | undefined, type: SqlType): unknown {
  if (value instanceof Uint8Array) return formatHex(value);
  if (typeof value !== 'number') return value ?? null;
  if (!Number.isFinite(value)) return String(value);
  return elementType(type) === 'FLOAT' ? shortestFloat(value) : value;
}
