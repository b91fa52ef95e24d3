import { TastevinError } from '../base/errors.ts';
import type { Batch } from './batch.ts';

export const MAX_COLUMNS = 10_000;

/** A file's bytes, after decompression and any change of encoding. */
export interface ByteSource {
  /** Undefined when the bytes can only be streamed from their start, as from gzip. */
  readonly size: number | undefined;
  /**
   * The bytes from `start` to the very end. Nothing past `likelyEnd` is read before it is asked for. A chunk is good
   * until the next is asked for.
   */
  chunks(start: number, likelyEnd: number): AsyncGenerator<Uint8Array, void>;
}

export interface ReaderSettings {
  /** The user's record reader config. */
  readonly options: Readonly<Record<string, unknown>>;
  /** Whether the table is one that the user wrote, so that Pinot's defaults apply in place of lossless ones. */
  readonly isDeclared: boolean;
  readonly continueOnError: boolean;
}

/** What a reader learned from the start of a file. It is plain data, which goes to each worker that reads a range. */
export interface Layout {
  /** The offset and the line of the first record. */
  readonly start: number;
  readonly line: number;
  /** Whether a read can begin at any record. */
  readonly isSplittable: boolean;
  /** The fields that are known before any record is read. */
  readonly names: readonly string[];
  /** Those of `names` that the reader made up. One that never holds a value is no column. */
  readonly madeUpNames: readonly string[];
  /** What parts the elements of a text value that goes into a multi-value column. */
  readonly listDelimiter?: string;
  readonly notes: readonly string[];
}

/** The records that start from `start` up to `stop`. The last of them may end later. */
export interface ReadRange {
  readonly start: number;
  readonly stop: number;
  /** About how much a batch should cover. The same range and size must always give the same batches. */
  readonly batchBytes: number;
}

export interface ReadSummary {
  /** Where the next range starts. */
  readonly end: number;
  readonly lineCount: number;
  /** Records left out because the settings allow it, and the first of them. */
  readonly skippedCount: number;
  readonly firstSkipped?: { readonly line: number; readonly cause: string };
  /** Whether that record ended the reading. */
  readonly hasStopped: boolean;
  /** Records of the wrong width that were padded or cut, because the settings allow it. */
  readonly mendedCount: number;
}

export interface ReaderPlugin<FileLayout extends Layout = Layout> {
  inspect(source: ByteSource, settings: ReaderSettings): Promise<FileLayout>;
  /** Where the first record at or after `offset` probably starts. After a wrong guess, ingestion reads again. */
  guessStart(source: ByteSource, layout: FileLayout, offset: number): Promise<number>;
  read(source: ByteSource, layout: FileLayout, range: ReadRange): AsyncGenerator<Batch, ReadSummary>;
}

/** What is known of a reader before its code is fetched. */
export interface ReaderEntry {
  /** In lower case. */
  readonly name: string;
  readonly pinotClassName: string;
  /** `head` is the file's first bytes, one character each. */
  recognizes(fileName: string, head: string): boolean;
  load(): Promise<ReaderPlugin>;
}

/** A fault in a file, with its cause and remedy. Ingestion adds the file's name, and counts the line from its top. */
export function badInput(line: number | undefined, message: string): TastevinError {
  return new TastevinError('INVALID_INPUT', message, { line });
}
