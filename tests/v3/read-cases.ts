// The tables from which Pinot built the tarballs in tests/fixtures/v3. See tests/interop/import-fixtures.test.ts.
import { readFileSync } from 'node:fs';
import type { DataType, Value } from '../../src/base/types.ts';
import { fieldSpecs } from '../../src/model/columns.ts';
import type { FieldSpec, Schema } from '../../src/model/schema.ts';

export interface SegmentCase {
  schema: Schema;
  config: object;
  /** Each in the order of `fieldSpecs`. */
  rows: Value[][];
  /** More fields for every record. */
  constants?: object;
}

export const CODECS = ['PASS_THROUGH', 'SNAPPY', 'ZSTANDARD', 'LZ4', 'GZIP'];

const SAMPLES: Record<DataType, any[]> = {
  INT: [7, -(2 ** 31), 2 ** 31 - 1, 0, -1],
  LONG: [2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n, 0n, -5n],
  FLOAT: [1.5, -0.25, 2 ** 100, 0, Math.fround(0.1)],
  DOUBLE: [0.1, -1e300, 5e-324, 0, 2.5],
  BIG_DECIMAL: ['1200', '-0.001', '123456789012345678901234567890.123456789', '0', '-128'],
  BOOLEAN: [true, false, false],
  TIMESTAMP: [1_711_929_600_000, -86_400_000_000, 4_000_000_000_123],
  STRING: ['Côte, "d’Or"', '', '🍷', '\uffee', 'x'.repeat(300)],
  JSON: ['{"a":[1,2]}', '{}', '{"b":"é"}'],
  BYTES: [Uint8Array.of(0, 255, 0), Uint8Array.of(128), Uint8Array.of(1, 2)],
};
const LIST_TYPES = ['INT', 'LONG', 'FLOAT', 'DOUBLE', 'STRING'] as const;

const field = (name: string, dataType: DataType, isList = false): FieldSpec =>
  isList ? { name, dataType, singleValueField: false } : { name, dataType };

function sample({ name, dataType, singleValueField }: FieldSpec, row: number): Value {
  if (name === 'day') return 19_800 + (row >> 2);
  if (row % 7 === 3) return null;
  const pick = (at: number) => SAMPLES[dataType][at % SAMPLES[dataType].length];
  return singleValueField === false ? Array.from({ length: 1 + (row % 3) }, (_, i) => pick(row + 2 * i)) : pick(row);
}

function caseOf(name: string, fields: object, config: any = {}, rowCount = 23): SegmentCase {
  const schema = { schemaName: name, ...fields };
  return {
    schema,
    config: {
      tableName: name,
      tableType: 'OFFLINE',
      tenants: {},
      metadata: {},
      ...config,
      segmentsConfig: { replication: '1', ...config.segmentsConfig },
      tableIndexConfig: { nullHandlingEnabled: true, ...config.tableIndexConfig },
    },
    rows: Array.from({ length: rowCount }, (_, row) => fieldSpecs(schema).map((spec) => sample(spec, row))),
  };
}

function everyType(name: string, fieldConfigList: object[], lacking?: DataType): SegmentCase {
  const fields = (prefix: string) => [
    ...(Object.keys(SAMPLES) as DataType[])
      .filter((type) => type !== lacking)
      .map((type) => field(`${prefix}_${type}`, type)),
    ...LIST_TYPES.map((type) => field(`${prefix}_${type}_list`, type, true)),
  ];
  return caseOf(
    name,
    {
      dimensionFieldSpecs: [
        ...fields('coded'),
        ...fields('raw'),
        { ...field('região.a', 'STRING'), defaultNullValue: ' none, yet' },
      ],
      metricFieldSpecs: [{ ...field('price', 'DOUBLE'), defaultNullValue: '-1.0' }],
      dateTimeFieldSpecs: [{ ...field('day', 'INT'), format: '1:DAYS:EPOCH', granularity: '1:DAYS' }],
    },
    {
      segmentsConfig: { timeColumnName: 'day' },
      tableIndexConfig: {
        noDictionaryColumns: fields('raw').map((spec) => spec.name),
        varLengthDictionaryColumns: ['coded_STRING_list'],
        invertedIndexColumns: ['coded_INT'],
        rangeIndexColumns: ['coded_LONG'],
      },
      fieldConfigList,
    },
  );
}

export function rawConfig(name: string, compressionCodec: string, rawIndexWriterVersion: number, sizes: object) {
  return { name, encodingType: 'RAW', indexes: { forward: { compressionCodec, rawIndexWriterVersion, ...sizes } } };
}

/** Chunks are so small that there are several, and that the longest string has one to itself. */
function everyCodec(): SegmentCase {
  const columns = [2, 3, 4, 5].flatMap((version) => {
    const column = (codec: string, type: DataType, isList = false) => {
      const spec = field(`v${version}_${codec}_${type}${isList ? '_list' : ''}`, type, isList);
      const config = rawConfig(spec.name, codec, version, { targetDocsPerChunk: 4, targetMaxChunkSize: '4K' });
      return { spec: type === 'STRING' ? { ...spec, maxLength: 10_000 } : spec, config };
    };
    return [
      ...CODECS.flatMap((codec) =>
        [false, true].flatMap((isList) => [column(codec, 'LONG', isList), column(codec, 'STRING', isList)]),
      ),
      ...['DELTA', 'DELTADELTA'].flatMap((codec) => [column(codec, 'INT'), column(codec, 'LONG')]),
    ];
  });
  const [dimensionFieldSpecs, fieldConfigList] = [columns.map(({ spec }) => spec), columns.map(({ config }) => config)];
  const built = caseOf('codecs', { dimensionFieldSpecs }, { fieldConfigList });
  const long = 'y'.repeat(9000);
  dimensionFieldSpecs.forEach(({ dataType, singleValueField }, i) => {
    if (dataType === 'STRING') built.rows[9][i] = singleValueField === false ? [long, 'z'] : long;
  });
  return built;
}

/** Built by Pinot 1.5.1, but for `old`, which 0.11.0 built. */
export const READABLE = {
  types: everyType('types', [
    { name: 'coded_INT_list', compressionCodec: 'MV_ENTRY_DICT' },
    { name: 'coded_TIMESTAMP', indexTypes: ['TIMESTAMP'], timestampConfig: { granularities: ['DAY'] } },
  ]),
  codecs: everyCodec(),
  old: everyType(
    'old',
    [
      { name: 'raw_STRING', encodingType: 'RAW', compressionCodec: 'SNAPPY' },
      { name: 'raw_JSON', encodingType: 'RAW', compressionCodec: 'ZSTANDARD' },
      { name: 'raw_BYTES', encodingType: 'RAW', properties: { rawIndexWriterVersion: '4' } },
    ],
    'BIG_DECIMAL',
  ),
};

const NOTES = { dimensionFieldSpecs: [field('id', 'INT'), field('note', 'STRING')] };
const MAP_FIELD = {
  name: 'tags',
  dataType: 'MAP',
  fieldType: 'COMPLEX',
  childFieldSpecs: {
    key: { ...field('key', 'STRING'), fieldType: 'DIMENSION' },
    value: { ...field('value', 'INT'), fieldType: 'DIMENSION' },
  },
};

export const OTHERS = {
  notes: caseOf('notes', NOTES),
  empty: caseOf('empty', NOTES, {}, 0),
  v1: caseOf('v1', NOTES, { tableIndexConfig: { segmentFormatVersion: 'v1' } }),
  clp: caseOf('clp', NOTES, { fieldConfigList: [{ name: 'note', encodingType: 'RAW', compressionCodec: 'CLP' }] }),
  unforwarded: caseOf('unforwarded', NOTES, {
    tableIndexConfig: { invertedIndexColumns: ['note'] },
    fieldConfigList: [{ name: 'note', properties: { forwardIndexDisabled: 'true' } }],
  }),
  map: { ...caseOf('map', { ...NOTES, complexFieldSpecs: [MAP_FIELD] }), constants: { tags: { a: 1, b: 2 } } },
};

export const fixtureUrl = (name: string) => new URL(`../fixtures/v3/${name}.tar.gz`, import.meta.url);

export const fixture = (name: string) => new File([readFileSync(fixtureUrl(name))], `${name}.tar.gz`);
