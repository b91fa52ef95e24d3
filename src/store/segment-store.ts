import { createXXHash64, type IHasher } from 'hash-wasm';
import { messageOf, TastevinError } from '../base/errors.ts';
import { elementType } from '../base/types.ts';
import type {
  BufferMeta,
  BuiltColumn,
  ColumnMeta,
  SegmentMeta,
  SegmentReader,
  SegmentWriter,
} from '../segment/metadata.ts';
import { BUFFER_ROLES, fixedArrayFor, ID_ARRAYS, idBytesFor, type BufferRole, type Column } from '../vector/column.ts';
import type { Backend, Key, Write } from './backend.ts';
import { markLoose, UNPUBLISHED } from './sweeper.ts';

type StoredBuffer = Blob | ArrayBuffer;
type SegmentName = Pick<SegmentMeta, 'id' | 'name'>;
type Buffers = Omit<Column, 'type' | 'length'>;

/** A Blob is quicker to store and to read than a large ArrayBuffer, but costs a file of its own. */
const BLOB_BYTES = 64 * 1024;

const bufferKey = (segmentId: string, column: string, role: BufferRole): Key => [segmentId, `${role}/${column}`];

/** The buffers of segments: one checksummed record for each. */
export class SegmentStore implements SegmentReader, SegmentWriter {
  readonly #backend: Backend;
  #hasher?: Promise<IHasher>;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async writeColumns(segmentId: string, columns: readonly BuiltColumn[]): Promise<ColumnMeta[]> {
    const hasher = await (this.#hasher ??= createXXHash64());
    const writes = [markLoose(segmentId, UNPUBLISHED)];
    const written = columns.map(({ data, ...facts }): ColumnMeta => {
      const buffers: Partial<Record<BufferRole, BufferMeta>> = {};
      for (const role of BUFFER_ROLES) {
        const array = data[role];
        const bytes = array && new Uint8Array(array.buffer as ArrayBuffer, array.byteOffset, array.byteLength);
        if (bytes) buffers[role] = { byteLength: bytes.length, checksum: checksumOf(hasher, bytes) };
        writes.push(bufferWrite(bufferKey(segmentId, facts.name, role), bytes));
      }
      return { ...facts, type: data.type, buffers };
    });
    await this.#backend.write(writes);
    return written;
  }

  async readColumn(segment: SegmentName & Pick<SegmentMeta, 'rowCount'>, column: ColumnMeta): Promise<Column> {
    return { type: column.type, length: segment.rowCount, ...(await this.#read(segment, column, BUFFER_ROLES)) };
  }

  async readDictionary(segment: SegmentName, column: ColumnMeta): Promise<Column> {
    const buffers = await this.#read(segment, column, ['values', 'offsets']);
    return { type: elementType(column.type), length: column.cardinality!, ...buffers };
  }

  async #read(segment: SegmentName, column: ColumnMeta, wanted: readonly BufferRole[]): Promise<Buffers> {
    const roles = wanted.filter((role) => column.buffers[role]);
    const keys = roles.map((role) => bufferKey(segment.id, column.name, role));
    const [records, hasher] = await Promise.all([
      this.#backend.get<StoredBuffer>('buffers', keys),
      (this.#hasher ??= createXXHash64()),
    ]);
    const arrays = roles.map(async (role, i) => {
      const damaged = (how: string): never => {
        throw new TastevinError(
          'STORAGE_DAMAGED',
          `Column "${column.name}" of segment ${segment.name} is damaged: its ${role} buffer ${how}. ` +
            'Delete the segment or its table, and load the rows again.',
        );
      };
      const record = records[i] ?? damaged('is missing');
      const buffer =
        record instanceof Blob
          ? await record.arrayBuffer().catch((error: unknown) => damaged(`cannot be read (${messageOf(error)})`))
          : record;
      const { byteLength, checksum } = column.buffers[role]!;
      if (buffer.byteLength !== byteLength) damaged('has the wrong size');
      if (checksumOf(hasher, new Uint8Array(buffer)) !== checksum) damaged('fails its checksum');
      return [role, viewOf(buffer, column, role)];
    });
    return Object.fromEntries(await Promise.all(arrays)) as Buffers;
  }
}

function checksumOf(hasher: IHasher, bytes: Uint8Array): string {
  return hasher.init().update(bytes).digest();
}

/** An earlier write of the column may have left a buffer that this one lacks. */
function bufferWrite(key: Key, bytes: Uint8Array<ArrayBuffer> | undefined): Write {
  if (!bytes) return { kind: 'delete', area: 'buffers', key };
  const value: StoredBuffer = bytes.length >= BLOB_BYTES ? new Blob([bytes]) : bytes.slice().buffer;
  return { kind: 'put', area: 'buffers', key, value };
}

function viewOf(buffer: ArrayBuffer, { type, cardinality }: ColumnMeta, role: BufferRole): ArrayBufferView {
  if (role === 'validity') return new Uint8Array(buffer);
  if (role === 'ids') return new ID_ARRAYS[idBytesFor(cardinality!)](buffer);
  if (role !== 'values') return new Int32Array(buffer);
  const Values = fixedArrayFor(type);
  return Values ? new Values(buffer, 0, buffer.byteLength / Values.BYTES_PER_ELEMENT) : new Uint8Array(buffer);
}
