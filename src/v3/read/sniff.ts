import { unwrap } from '../../ingest/source/open-source.ts';

const TAR_MAGIC_AT = 257;

export type Compression = 'gzip' | 'zstd' | 'lz4';

/** From a file's first bytes, one character each. These are the three that Pinot writes. */
export function compressionOf(head: string): Compression | undefined {
  if (head.startsWith('\x1f\x8b')) return 'gzip';
  if (head.startsWith('\x28\xb5\x2f\xfd')) return 'zstd';
  return head.startsWith('\x04\x22\x4d\x18') ? 'lz4' : undefined;
}

export function isTarHead(head: string): boolean {
  return ['ustar\0', 'ustar  \0'].some((magic) => head.startsWith(magic, TAR_MAGIC_AT));
}

/** Whether a file is a tar archive, compressed or not. Whoever reads a file that is unreadable will say why. */
export async function isTarball(blob: Blob): Promise<boolean> {
  try {
    const { head, wrapping } = await unwrap(blob, undefined);
    if (wrapping.isGzip || !compressionOf(head)) return isTarHead(head);
    return await (await import('./archive.ts')).startsAsTar(blob);
  } catch {
    return false;
  }
}
