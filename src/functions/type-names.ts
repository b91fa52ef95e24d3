import { TastevinError } from '../base/errors.ts';
import { arrayOf, DATA_TYPES, type DataType, type SqlType } from '../base/types.ts';

const SQL_SPELLINGS: Readonly<Partial<Record<DataType, readonly string[]>>> = {
  INT: ['INTEGER', 'SMALLINT', 'TINYINT'],
  LONG: ['BIGINT'],
  FLOAT: ['REAL'],
  BIG_DECIMAL: ['DECIMAL', 'NUMERIC', 'BIGDECIMAL'],
  BOOLEAN: ['BOOL'],
  STRING: ['VARCHAR', 'CHAR', 'CHARACTER', 'TEXT'],
  BYTES: ['VARBINARY', 'BINARY'],
};

/** Reads Pinot's or SQL's name of a type, such as `LONG`, `VARCHAR(10)` or `INT_ARRAY`. Sizes are ignored. */
export function typeNamed(text: string): SqlType {
  const upper = text.toUpperCase().replace(/\(.*\)/, '');
  const name = upper.replace(/_ARRAY$/, '');
  const type = DATA_TYPES.find((candidate) => candidate === name || SQL_SPELLINGS[candidate]?.includes(name));
  if (type) return name === upper ? type : arrayOf(type);
  const remedy =
    name === 'DATE' ? "For a time's day, use DATETRUNC('DAY', time)." : `The types are ${DATA_TYPES.join(', ')}.`;
  throw new TastevinError('SQL_VALIDATION', `There is no type ${text}. ${remedy}`);
}
