import { TastevinError, type ErrorCode } from '../base/errors.ts';
import type { Span } from './syntax.ts';

export function errorAt({ start, end }: Span, code: ErrorCode, message: string): TastevinError {
  return new TastevinError(code, message, { start, end });
}

export function notSupported(span: Span, what: string, remedy = ''): TastevinError {
  return errorAt(span, 'NOT_SUPPORTED', `Tastevin does not support ${what} yet.${remedy && ` ${remedy}`}`);
}

/** Adds the line and column to an error that has offsets into `sql`. */
export function withLineAndColumn(error: unknown, sql: string): unknown {
  if (!(error instanceof TastevinError) || error.place.start === undefined) return error;
  const lines = sql.slice(0, error.place.start).split(/\r\n?|\n/);
  const [line, column] = [lines.length, lines[lines.length - 1].length + 1];
  return new TastevinError(error.code, `Line ${line}, column ${column}: ${error.message}`, {
    ...error.place,
    line,
    column,
  });
}

/** Gives `span` to an error that has no place yet. A value that fails before the query runs is a fault of the SQL. */
export function placed<T>(span: Span, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TastevinError) || error.place.start !== undefined) throw error;
    throw errorAt(span, error.code === 'QUERY_EXECUTION' ? 'SQL_VALIDATION' : error.code, error.message);
  }
}
