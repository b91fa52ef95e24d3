import { TastevinError } from '../../base/errors.ts';

/** The most bytes that one column may take, in the tarball or once decoded. A query worker must hold it whole. */
export const MAX_COLUMN_BYTES: number = 2 ** 30;

export function damaged(cause: string): TastevinError {
  return new TastevinError('INVALID_INPUT', `The segment is damaged: ${cause}. Download or build it again.`);
}

export function unsupported(cause: string, remedy: string): TastevinError {
  return new TastevinError('NOT_SUPPORTED', `${cause}, which cannot be read here. ${remedy}`);
}

/** Call it before allocating a size that the file states. */
export function checkSize(bytes: number): void {
  if (bytes <= MAX_COLUMN_BYTES) return;
  throw new TastevinError('LIMIT_EXCEEDED', 'It takes more than 1 GiB, the limit for a column. Use smaller segments.');
}

export function inColumn(error: unknown, column: string): unknown {
  return error instanceof TastevinError ? new TastevinError(error.code, `Column "${column}": ${error.message}`) : error;
}

export function inFile(error: unknown, file: string): unknown {
  return error instanceof TastevinError ? new TastevinError(error.code, `${file}: ${error.message}`, { file }) : error;
}
