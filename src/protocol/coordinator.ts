import { TastevinError } from '../base/errors.ts';
import type { Column } from '../vector/column.ts';
import type {
  FileEntry,
  LoadOptions,
  OpenOptions,
  Progress,
  QueryOptions,
  QueryStats,
  Receipt,
  ResultColumn,
  ShellResult,
} from './api.ts';
import type { PlainRequest, PlainResponse } from './http.ts';

/** Stands for a call's signal and progress callback, which cannot cross threads. A call with neither has none. */
export interface CallTicket {
  readonly id: number;
  readonly wantsProgress: boolean;
}

/** Sent on the same endpoint as replies, so that a call's events come before its result. */
export type CoordinatorEvent =
  { readonly event: 'change' } | { readonly event: 'progress'; readonly call: number; readonly progress: Progress };

export type PlainSource = { readonly url: string } | { readonly blob: Blob; readonly name?: string };

export interface PlainResult {
  readonly columns: readonly ResultColumn[];
  readonly chunks: readonly (readonly Column[])[];
  readonly stats: QueryStats;
}

export type PlainLoadOptions = Omit<LoadOptions, 'signal' | 'onProgress'>;

export type Settings = Required<Omit<OpenOptions, 'workerUrl'>>;

export interface CoordinatorSetup extends Settings {
  /** Where the page serves its `WorkerHostApi`. */
  readonly host: MessagePort;
}

/** What the page asks of the coordinator. */
export interface CoordinatorApi {
  load(sources: readonly PlainSource[], options: PlainLoadOptions, ticket?: CallTicket): Promise<Receipt>;
  query(sql: string, options?: QueryOptions, ticket?: CallTicket): Promise<PlainResult>;
  fetch(request: PlainRequest, ticket?: CallTicket): Promise<PlainResponse>;
  shell(command: string, ticket?: CallTicket): Promise<ShellResult>;
  cancel(call: number): Promise<void>;
  writeFile(path: string, content: Blob): Promise<void>;
  readFile(path: string): Promise<Blob>;
  listFiles(folder: string): Promise<FileEntry[]>;
  removeFile(path: string): Promise<void>;
  close(): Promise<void>;
}

export function closedError(): TastevinError {
  return new TastevinError('CLOSED', 'The database is closed. Open it again.');
}
