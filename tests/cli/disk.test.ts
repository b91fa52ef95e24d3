import { closeSync, mkdtempSync, openSync, readdirSync, rmSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { wrap } from 'comlink';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { DiskBlob } from '../../src/cli/disk/disk-blob.ts';
import { DISK_WORKSPACE } from '../../src/cli/disk/disk-workspace.ts';
import { FolderBackend } from '../../src/cli/disk/folder-backend.ts';
import { endpointFor } from '../../src/cli/engine/file-endpoint.ts';
import { serve } from '../../src/protocol/rpc.ts';
import type { Key } from '../../src/store/backend.ts';
import { MemoryBackend } from '../../src/store/memory-backend.ts';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'cli-test-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test('a file is read past 4 GiB, on the other side of a port too', async () => {
  // It is sparse, and takes no room.
  const [path, far] = [join(folder, 'large.tar.gz'), 2 ** 32 + 5];
  const file = openSync(path, 'w');
  writeSync(file, 'the end', far);
  closeSync(file);
  const blob = await DiskBlob.open(path);
  expect([blob.size, await blob.slice(-3).text()]).toEqual([far + 7, 'end']);
  expect(
    await text(
      blob
        .slice(far - 1)
        .slice(1, 99)
        .stream(),
    ),
  ).toBe('the end');
  await expect(DISK_WORKSPACE.read(path)).rejects.toThrow('Node cannot upload');

  const { port1, port2 } = new MessageChannel();
  const api = { read: async ([{ blob }]: { blob: Blob }[]) => [await blob.slice(far).text(), blob] as const };
  serve(api, endpointFor('ingest', port2));
  const [end, returned] = await wrap<typeof api>(endpointFor('ingest', port1)).read([{ blob }]);
  port1.close();
  expect([end, returned.size]).toEqual(['the end', far + 7]);
});

test('a file that has changed is not read', async () => {
  const path = join(folder, 't.csv');
  writeFileSync(path, 'before');
  const blob = await DiskBlob.open(path);
  utimesSync(path, 1, 1);
  await expect(blob.text()).rejects.toThrow('it has changed');
});

test('buffers are files inside the folder, whatever their columns are called', async () => {
  const records = new MemoryBackend();
  const backend = new FolderBackend(folder, records);
  const keys = ['../../up', 'x'.repeat(1000), 'a', 'A'].map((name): Key => ['segment', name]);
  await backend.write(keys.map((key, i) => ({ kind: 'put', area: 'buffers', key, value: Uint8Array.of(i).buffer })));
  await backend.write([{ kind: 'delete', area: 'buffers', key: keys[1] }]);
  const found = await backend.get<ArrayBuffer>('buffers', keys);
  expect(found.map((buffer) => buffer && [...new Uint8Array(buffer)])).toEqual([[0], undefined, [2], [3]]);
  expect([readdirSync(folder, { recursive: true }).length, await records.list('buffers')]).toEqual([4, []]);

  await backend.write([{ kind: 'deleteGroup', area: 'buffers', group: 'segment' }]);
  expect(readdirSync(folder)).toEqual([]);
});
