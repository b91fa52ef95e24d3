import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cannot } from './errors.ts';

export const TEMPORARY_REMEDY = 'Set TMPDIR to a folder on a disk that has room.';

/** Gives `work` a folder that only this user can read, and removes it however the work or the process ends. */
export async function withTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeFolder();
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  process.on('exit', remove);
  try {
    return await work(folder);
  } finally {
    remove();
    process.off('exit', remove);
  }
}

function makeFolder(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'tastevin-'));
  } catch (error) {
    return cannot('make a folder in', tmpdir(), TEMPORARY_REMEDY)(error);
  }
}
