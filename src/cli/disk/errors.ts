import { getSystemErrorMap } from 'node:util';
import { messageOf, TastevinError, type ErrorCode } from '../../base/errors.ts';

const FULL: [ErrorCode, string] = ['STORAGE_FULL', 'Make room on that disk.'];
const BARRED: [ErrorCode, string] = ['STORAGE_UNAVAILABLE', 'Check its permissions.'];
const MISSING: [ErrorCode, string] = ['NOT_FOUND', 'Check the path.'];
const KNOWN: Record<string, [ErrorCode, string]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EACCES: BARRED,
  EPERM: BARRED,
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EISDIR: ['INVALID_CONFIG', 'Name a file, not a folder.'],
};

export function systemCodeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The system's own words for a failure, such as "permission denied". */
export function systemCauseOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

/** For `catch`: rethrows a failure of the disk as "Cannot read t.csv: permission denied." and a remedy. */
export function cannot(action: string, file: string, remedy?: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof TastevinError) throw error;
    const [code, usual] = KNOWN[systemCodeOf(error) ?? ''] ?? ['STORAGE_UNAVAILABLE', ''];
    const message = `Cannot ${action} ${file}: ${systemCauseOf(error)}. ${remedy ?? usual}`;
    throw new TastevinError(code, message.trimEnd(), { file });
  };
}
