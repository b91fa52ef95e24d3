import type { IngestInput } from '../../ingest/request.ts';
import type { ColumnMeta, SegmentWriter } from '../../segment/metadata.ts';
import { columnBuffers } from './column-buffers.ts';
import { decodeColumn } from './decode-column.ts';
import { inFile } from './faults.ts';
import { scanManifest } from './manifest.ts';
import { outlineOf, type SegmentOutline } from './outline.ts';
import { sourceColumns } from './source-columns.ts';

export interface ImportStep {
  /** How much of the work is done, from 0 to 1. */
  readonly share: number;
  /** Given once, before any column is read. */
  readonly outline?: SegmentOutline;
  /** Given last, when all of them are stored. */
  readonly columns?: readonly ColumnMeta[];
}

/** The share of the work that finding the metadata stands for. */
const SCAN_SHARE = 0.25;
/** How much of an archive is read between two reports, which is how soon an import can stop. */
const STEP_BYTES = 1 << 20;

/**
 * Stores a tarball's columns one at a time, under `segmentId`. The archive is streamed twice, since the files that say
 * what is where may come last, and unpacking it would hold every index of the segment at once.
 */
export async function* importSteps(
  input: IngestInput,
  segmentId: string,
  writer: SegmentWriter,
): AsyncGenerator<ImportStep, void> {
  const { size } = input.blob;
  let reported = 0;
  const isDue = (position: number): boolean => {
    if (position < reported + STEP_BYTES) return false;
    reported = position;
    return true;
  };
  try {
    const scan = scanManifest(input.blob);
    let scanned = await scan.next();
    for (; !scanned.done; scanned = await scan.next()) {
      if (isDue(scanned.value)) yield { share: (SCAN_SHARE * scanned.value) / size };
    }
    const manifest = scanned.value;
    const columns = sourceColumns(manifest);
    yield { share: SCAN_SHARE, outline: outlineOf(manifest, columns) };

    reported = 0;
    const stored = new Map<string, ColumnMeta>();
    const wanted = manifest.rowCount > 0 ? columns : [];
    for await (const { position, whole } of columnBuffers(input.blob, manifest.folder, wanted)) {
      if (whole) {
        const [column] = await writer.writeColumns(segmentId, [await decodeColumn(whole.column, whole.buffers)]);
        stored.set(column.name, column);
      }
      if (isDue(position) || whole) yield { share: SCAN_SHARE + ((1 - SCAN_SHARE) * position) / size };
    }
    yield { share: 1, columns: wanted.map(({ name }) => stored.get(name)!) };
  } catch (error) {
    throw inFile(error, input.name);
  }
}
