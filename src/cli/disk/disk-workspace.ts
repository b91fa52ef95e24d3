import { mkdir, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { TastevinError } from '../../base/errors.ts';
import type { Workspace } from '../../engine/services.ts';
import type { FileEntry } from '../../protocol/api.ts';
import { DiskBlob, NATIVE_LIMIT } from './disk-blob.ts';
import { cannot, systemCodeOf } from './errors.ts';

/** The real disk, as a job's `file:` URIs mean it. */
export const DISK_WORKSPACE: Workspace = {
  async read(path) {
    const blob = await DiskBlob.open(onDisk(path));
    if (blob.size < NATIVE_LIMIT || !path.endsWith('.tar.gz')) return blob;
    const message = `${path} has 4 GiB or more, which Node cannot upload. Push it with curl.`;
    throw new TastevinError('LIMIT_EXCEEDED', message, { file: path });
  },

  /** A file appears whole or not at all, so a later push never finds half of a tarball. */
  async write(path, content) {
    const file = onDisk(path);
    const draft = `${dirname(file)}/.tastevin-${crypto.randomUUID()}`;
    await mkdir(dirname(file), { recursive: true }).catch(cannot('make the folder', dirname(file)));
    await writeFile(draft, content.stream())
      .then(() => rename(draft, file))
      .catch(cannot('write', file))
      .finally(() => rm(draft, { force: true }));
  },

  list: async (folder) => (await filesUnder(folder.replace(/\/$/, ''))).sort((a, b) => (a.path < b.path ? -1 : 1)),

  /** Never a folder: on the real disk, one may hold more than a job put there. */
  remove: (path) => rm(onDisk(path), { force: true }).catch(cannot('remove', onDisk(path))),
};

/** As on Pinot, a link to a file is that file, and a link to a folder is not followed. */
async function filesUnder(folder: string): Promise<FileEntry[]> {
  const entries = await readdir(onDisk(`${folder}/`), { withFileTypes: true }).catch(unlessMissing(folder));
  const files: FileEntry[][] = [];
  for (const entry of entries ?? []) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) files.push(await filesUnder(path));
    else {
      const facts = await stat(onDisk(path)).catch(unlessMissing(path));
      if (facts?.isFile()) files.push([{ path, size: facts.size }]);
    }
  }
  return files.flat();
}

function unlessMissing(path: string): (error: unknown) => undefined {
  return (error) =>
    ['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '') ? undefined : cannot('read', onDisk(path))(error);
}

/** A URI's path has a slash before a Windows drive. */
function onDisk(path: string): string {
  return process.platform === 'win32' ? path.replace(/^\/(?=[a-z]:)/i, '') : path;
}
