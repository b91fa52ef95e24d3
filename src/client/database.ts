import type { Table } from 'apache-arrow';
import type { Value } from '../base/types.ts';
import type {
  FileEntry,
  LoadOptions,
  QueryOptions,
  QueryStats,
  Receipt,
  ResultColumn,
  ShellResult,
} from '../protocol/api.ts';

export type LoadSource = Blob | URL | string;

export interface QueryResult {
  readonly columns: readonly ResultColumn[];
  readonly rowCount: number;
  readonly stats: QueryStats;
  /** The rows from `start` up to `end`, all by default. Only those asked for are decoded. */
  rows(start?: number, end?: number): Value[][];
  toArrow(): Table;
}

export interface Files {
  write(path: string, content: string | Uint8Array | ArrayBuffer | Blob): Promise<void>;
  read(path: string): Promise<Blob>;
  /** Every file at any depth under the folder, which is `/` by default. */
  list(folder?: string): Promise<FileEntry[]>;
  remove(path: string): Promise<void>;
}

export interface Database {
  /** Resolves once the rows are durable. A string is a URL. */
  load(source: LoadSource | readonly LoadSource[], options?: LoadOptions): Promise<Receipt>;
  query(sql: string, settings?: { signal?: AbortSignal; options?: QueryOptions }): Promise<QueryResult>;
  /** Pinot's controller and broker REST API. Nothing goes to the network. */
  fetch(path: string | URL | Request, init?: RequestInit): Promise<Response>;
  readonly files: Files;
  /** Runs curl and pinot-admin.sh lines against this database. */
  shell(command: string, settings?: Pick<LoadOptions, 'signal' | 'onProgress'>): Promise<ShellResult>;
  /** Calls `listener` when a schema, table or segment changes, in this tab or another. Returns how to stop. */
  onChange(listener: () => void): () => void;
  close(): Promise<void>;
}
