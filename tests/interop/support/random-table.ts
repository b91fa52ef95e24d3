import { formatHex } from '../../../src/base/hex.ts';
import { stringifyJson } from '../../../src/base/json.ts';
import { DATA_TYPES, type DataType, type Scalar, type Value } from '../../../src/base/types.ts';
import { randomFrom, type Random } from '../../exec/support/random.ts';

export interface RandomColumn {
  name: string;
  type: DataType;
  isList: boolean;
  isRaw: boolean;
}

export interface RandomTable {
  schema: any;
  config: any;
  /** The first is `id`, an INT that numbers the rows. */
  columns: RandomColumn[];
  /** As `rows()` gives them. Only values that Pinot's own ingestion keeps whole: no NaN, NUL or empty list. */
  rows: Value[][];
}

const TEXTS = ['', 'a', 'null', ' pad ', 'a,b', 'x=y:z', 'back\\slash\\\\,', '${x}', '"q\'', 'l1\nl2\t', '.vl;', 'é'];
const WIDE_TEXTS = ['日本語', '🍷', '\uE000', '\uFFFD!', '😀z'];
const NAME_ENDS = ['', '', '', '.x', ':y', '=z', 'é', '[0]', '-名'];

const EXTREMES: Record<DataType, Scalar[]> = {
  INT: [0, -1, 2 ** 31 - 1, -(2 ** 31)],
  LONG: [0n, -1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n],
  FLOAT: [0, 3.4028234e38, -3.4028234e38, 1.4e-45, 0.1].map(Math.fround),
  DOUBLE: [0, Number.MAX_VALUE, -Number.MAX_VALUE, Number.MIN_VALUE, 0.1],
  BIG_DECIMAL: ['0', '100', '-128', '128', '-0.001', `${'9'.repeat(40)}.5`, `0.${'0'.repeat(30)}1`],
  BOOLEAN: [true, false],
  TIMESTAMP: [-8_000_000_000_123, 253_402_300_799_999],
  STRING: [...TEXTS, ...WIDE_TEXTS, 'long'.repeat(700)],
  JSON: ['{}', '{"k":[1,{"é":"a,b"}]}', '{"k":"🍷"}'],
  BYTES: [Uint8Array.of(0), Uint8Array.of(0, 0), Uint8Array.of(0xff, 0), Uint8Array.of(0x7f), Uint8Array.of(0x80)],
};

function ordinaryValue({ below, uniform, pick, some, chance }: Random, type: DataType): Scalar {
  const makers: Record<DataType, () => Scalar> = {
    INT: () => below(2_000_000) - 1_000_000,
    LONG: () => BigInt(below(2 ** 32) - 2 ** 31) * BigInt(below(2 ** 31)),
    FLOAT: () => Math.fround((uniform() - 0.5) * 1000),
    DOUBLE: () => (uniform() - 0.5) * 10 ** (below(24) - 8),
    BIG_DECIMAL: () => `${pick(['', '-'])}${1 + below(1e6)}${chance(0.7) ? `.${below(1e4)}${1 + below(9)}` : ''}`,
    BOOLEAN: () => chance(0.5),
    TIMESTAMP: () => 1_700_000_000_000 + below(1e10),
    STRING: () => `${chance(0.2) ? pick([...TEXTS, ...WIDE_TEXTS]) : ''}${below(1e6).toString(36)}`,
    JSON: () => `{"k":${below(1000)}}`,
    BYTES: () => Uint8Array.from(some(1, 6, () => below(256))),
  };
  return makers[type]();
}

function randomValues(random: Random, { type, isList }: RandomColumn, count: number): Value[] {
  const { pick, chance, some } = random;
  const extremeOdds = pick([0, 0.05, 0.5]);
  const make = () => (chance(extremeOdds) ? pick(EXTREMES[type]) : ordinaryValue(random, type));
  const pool = Array.from({ length: pick([1, 2, 5, 256, 300, count]) }, make);
  const [nullOdds, longestList] = [pick([0, 0, 0.1, 0.9, 1]), pick([1, 3, 12])];
  const values = Array.from({ length: count }, () =>
    chance(nullOdds) ? null : isList ? some(1, longestList, () => pick(pool)) : pick(pool),
  );
  const isSorted = !isList && chance(0.25);
  return isSorted ? values.sort((a, b) => Number(a! > b!) - Number(a! < b!)) : values;
}

/** A seeded schema, table config and rows that Pinot 1.5.1 accepts. Any ten seeds in a row use every type. */
export function randomTable(seed: number, table: string, rowCount?: number): RandomTable {
  const random = randomFrom(seed);
  const { pick, chance, below } = random;
  const count = rowCount ?? pick([1, 2, 9, 64, 300, 1001, 2500]);
  const schema: any = { schemaName: table, enableColumnBasedNullHandling: true };
  const add = (list: string, spec: object) => (schema[list] ??= []).push(spec);

  const columns: RandomColumn[] = [{ name: 'id', type: 'INT', isList: false, isRaw: false }];
  add('dimensionFieldSpecs', { name: 'id', dataType: 'INT' });
  for (let i = 0, width = 4 + below(9); i < width; i++) {
    const type = DATA_TYPES[i === 0 ? seed % DATA_TYPES.length : below(DATA_TYPES.length)];
    // Pinot has no lists of the first two, and cannot select a list of the third.
    const isList = !['JSON', 'BIG_DECIMAL', 'BYTES'].includes(type) && chance(0.3);
    const name = `c${i}${pick(NAME_ENDS)}`;
    columns.push({ name, type, isList, isRaw: chance(0.3) });
    const spec = { name, dataType: type, ...(type === 'STRING' && { maxLength: 10_000 }) };
    if (isList) add('dimensionFieldSpecs', { ...spec, singleValueField: false });
    else if (type === 'TIMESTAMP' && chance(0.5)) {
      add('dateTimeFieldSpecs', { ...spec, format: 'TIMESTAMP', granularity: '1:MILLISECONDS' });
    } else add(DATA_TYPES.indexOf(type) < 5 && chance(0.4) ? 'metricFieldSpecs' : 'dimensionFieldSpecs', spec);
  }
  const config = {
    tableName: table,
    tableType: 'OFFLINE',
    segmentsConfig: { replication: '1' },
    tenants: {},
    tableIndexConfig: { noDictionaryColumns: columns.filter(({ isRaw }) => isRaw).map(({ name }) => name) },
    metadata: {},
  };
  const values = columns.slice(1).map((column) => randomValues(random, column, count));
  const rows = Array.from({ length: count }, (_, id) => [id, ...values.map((column) => column[id])]);
  return { schema, config, columns, rows };
}

/** The rows as JSON Lines, which both `db.load` and Pinot read. */
export function jsonLines({ columns, rows }: Pick<RandomTable, 'columns' | 'rows'>): string {
  const plain = (value: Value) => (value instanceof Uint8Array ? formatHex(value) : value);
  const record = (row: Value[]) => Object.fromEntries(columns.map(({ name }, i) => [name, plain(row[i])]));
  return rows.map((row) => `${stringifyJson(record(row))}\n`).join('');
}
