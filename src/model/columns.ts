import type { SqlType, Value } from '../base/types.ts';
import type { FieldSpec } from './schema.ts';

/** What a schema and a table config together say about one column. */
export interface TableColumn {
  readonly name: string;
  readonly type: SqlType;
  readonly role: 'DIMENSION' | 'METRIC' | 'DATE_TIME';
  /** What a null is stored as: for a multi-value column, an array of one element. */
  readonly defaultValue: NonNullable<Value>;
  /** Whether segments record which rows were null. */
  readonly keepsNulls: boolean;
  /** Whether the config asks for raw values in place of a dictionary. */
  readonly isRaw: boolean;
  readonly spec: FieldSpec;
}
