import { cellFields, type Batch } from '../../../spi/batch.ts';
import { badInput, type ReadRange, type ReadSummary } from '../../../spi/reader.ts';
import { LINES } from './assembly/layout.ts';
import { MAX_RECORD_BYTES, type Scan, type TextWindow } from './window.ts';

/** A batch of a wide file covers more bytes, so that each column's call still has many rows to work on. */
const COLUMNS_PER_BATCH_SIZE = 256;

export interface FaultText {
  readonly cause: string;
  readonly remedy: string;
}

/** What differs between the text formats. */
export interface Scanner {
  readonly onFault: 'fail' | 'skip' | 'stop';
  /** Scans the records that start before an offset in the window. */
  scan(stop: number): void;
  names(width: number): readonly string[];
  describe(fault: Scan['fault']): FaultText;
}

export async function* readBatches(
  window: TextWindow,
  scanner: Scanner,
  { stop, batchBytes }: ReadRange,
): AsyncGenerator<Batch, ReadSummary> {
  let line = 1;
  let [skippedCount, mendedCount] = [0, 0];
  let firstSkipped: ReadSummary['firstSkipped'];
  let wanted = batchBytes;
  while (window.offset < stop) {
    await window.fill(wanted);
    if (window.length === 0) break;
    scanner.scan(Math.min(stop - window.offset, window.length));
    const { rowCount, cells, next, lineCount, faultCount, fault, raggedCount } = window.lastScan();
    mendedCount += raggedCount;
    window.checkUtf8(next, line);
    if (rowCount > 0) {
      const linesBefore = new Int32Array(window.memory.buffer, LINES, rowCount);
      const fields = cellFields(scanner.names(cells.width), cells);
      yield { rowCount, fields, cells, byteLength: next, lineOf: (row) => line + linesBefore[row] };
    }
    if (faultCount > 0) {
      const { cause, remedy } = scanner.describe(fault);
      if (scanner.onFault === 'fail') throw badInput(line + fault.linesBefore, `${cause} ${remedy}`);
      skippedCount += faultCount;
      firstSkipped ??= { line: line + fault.linesBefore, cause };
      if (scanner.onFault === 'stop') break;
    }
    wanted = next > 0 ? batchBytes * Math.ceil((cells.width + 1) / COLUMNS_PER_BATCH_SIZE) : largerWindow(window, line);
    line += lineCount;
    window.drop(next);
  }
  const hasStopped = skippedCount > 0 && scanner.onFault === 'stop';
  return { end: window.offset, lineCount: line - 1, skippedCount, firstSkipped, hasStopped, mendedCount };
}

/** The size to try when the window holds no whole record. */
export function largerWindow({ length }: TextWindow, line: number): number {
  if (length < MAX_RECORD_BYTES) return Math.min(2 * length, MAX_RECORD_BYTES);
  throw badInput(
    line,
    `The record is longer than the limit of ${MAX_RECORD_BYTES >> 20} MiB. ` +
      'Look for a quote or bracket that is never closed, or split the record up.',
  );
}
