export type TableType = 'OFFLINE' | 'REALTIME';

/** Pinot's table config, as its JSON spells it. Only the keys that Tastevin acts on are typed; the rest are kept. */
export interface TableConfig {
  /** With the type suffix, as in `trips_OFFLINE`. */
  readonly tableName: string;
  readonly tableType: TableType;
  readonly segmentsConfig: {
    readonly timeColumnName?: string;
    readonly replication?: string;
    readonly [key: string]: unknown;
  };
  readonly tableIndexConfig: {
    readonly nullHandlingEnabled?: boolean;
    readonly noDictionaryColumns?: readonly string[];
    readonly [key: string]: unknown;
  };
  readonly ingestionConfig?: {
    readonly continueOnError?: boolean;
    readonly [key: string]: unknown;
  };
  readonly [key: string]: unknown;
}
