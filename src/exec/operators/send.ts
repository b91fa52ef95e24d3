import { TastevinError } from '../../base/errors.ts';
import type { Arena } from '../../kernels/arena.ts';
import { createCompiler } from '../evaluate/compile.ts';
import type { Evaluator } from '../evaluate/evaluator.ts';
import type { Shuffle } from '../planning/steps.ts';
import { BATCH_ROWS, RowBuffer, type Batch } from '../vectors/batch.ts';
import { VectorBuilder } from '../vectors/builder.ts';
import { constantOf, exportColumn } from '../vectors/columns.ts';
import { take, widen } from '../vectors/take.ts';
import { idsAt, isShared, unshared, type Coded, type Vector } from '../vectors/vector.ts';
import { flatKey, wordsOf } from '../vectors/words.ts';
import type { Batches, QueryContext } from './context.ts';
import { pack, transferablesOf, type Parcel } from './parcel.ts';

/** What one stage on one worker may hand out. */
const MOST_SENT_BYTES = 2 ** 30;
/** Rows are partitioned this many at a time, so that each partition's share is worth a batch. */
const SHUFFLE_ROWS = 262_144;
const SMALL_PARCEL_ROWS = 2048;
const LEAST_RUNS_PER_WORKER = 16;

/** The parcels of one stage, for each worker that gets some. */
export class Outbox {
  readonly parcels: Parcel[][];
  #bytes = 0;

  constructor(receivers: number) {
    this.parcels = Array.from({ length: receivers }, () => []);
  }

  add(receiver: number, parcel: Parcel): void {
    this.parcels[receiver].push(parcel);
    for (const buffer of transferablesOf([parcel])) this.#bytes += buffer.byteLength;
    if (this.#bytes > MOST_SENT_BYTES) {
      throw new TastevinError(
        'LIMIT_EXCEEDED',
        'The query gives more than 1 GiB of rows on one worker. Filter it further, select fewer columns or add a LIMIT.',
      );
    }
  }
}

/** All the rows, decoded, for one receiver. Small batches of one part travel together, since each buffer has a cost. */
export async function gather(input: Batches, columnCount: number, context: QueryContext): Promise<Outbox> {
  const outbox = new Outbox(1);
  const memory = context.arena.child();
  let waiting: { rows: RowBuffer; part: number } | undefined;
  const send = (batch: Batch, position: number): void => {
    const columns = columnsOf(batch, columnCount).map((vector) => exportColumn(vector, batch.arena));
    outbox.add(0, { position, bounds: [0, batch.length], columns });
  };
  const flush = (): void => {
    if (waiting) send(waiting.rows.toBatch(memory), waiting.part);
    waiting = undefined;
    memory.reset();
  };
  for await (const batch of input) {
    if (waiting && (waiting.part !== batch.part || waiting.rows.length >= SMALL_PARCEL_ROWS)) flush();
    if (!waiting && (batch.length >= SMALL_PARCEL_ROWS || outbox.parcels[0].length === 0)) send(batch, batch.part);
    else {
      waiting ??= { rows: bufferFor(batch, columnCount, memory), part: batch.part };
      waiting.rows.append(batch);
    }
  }
  flush();
  return outbox;
}

function bufferFor(sample: Batch, columnCount: number, memory: Arena): RowBuffer {
  const types = columnsOf(sample, columnCount).map(({ type }) => type);
  return new RowBuffer(types, memory);
}

export interface Route extends Shuffle {
  readonly stage: number;
  readonly columnCount: number;
  /** The sender's place in the pool. */
  readonly self: number;
}

/** Sends each row to the worker of its partition. This worker's own rows never leave its heap. */
export async function shuffle(input: Batches, route: Route, context: QueryContext): Promise<Outbox> {
  const outbox = new Outbox(route.receivers.length);
  const compiler = createCompiler(context);
  const keys = route.keys.map((key) => compiler.value(key));
  const memory = context.arena.child();
  let buffer: RowBuffer | undefined;
  const flush = (): void => {
    if (buffer) deal(buffer.toBatch(memory), keys, route, outbox, context);
    buffer = undefined;
    memory.reset();
  };
  for await (const batch of input) {
    const key = route.isByIdRuns ? keys[0](batch) : undefined;
    if (key && isShared(key)) {
      dealByIdRuns(batch, key, route, outbox, context);
      continue;
    }
    buffer ??= bufferFor(batch, route.columnCount, memory);
    buffer.append(batch);
    if (buffer.length >= SHUFFLE_ROWS) flush();
  }
  flush();
  return outbox;
}

function deal(rows: Batch, keys: readonly Evaluator[], route: Route, outbox: Outbox, context: QueryContext): void {
  const { length, arena } = rows;
  const { partitionsPerWorker, receivers } = route;
  const partitions = partitionsPerWorker * receivers.length;
  const vectors = columnsOf(rows, route.columnCount);
  const hashes = hashRows(
    keys.map((key) => (route.hashesValues ? unshared(key(rows)) : key(rows))),
    length,
    arena,
  );
  const offsets = arena.filled((partitions + 2) * 4, 0);
  const order = arena.allocate(length * 4);
  arena.kernels.hashesToPartitions(hashes, length, partitions);
  arena.kernels.orderByBucket(hashes, length, partitions, offsets, order);

  for (const [receiver, worker] of receivers.entries()) {
    const first = (offsets >> 2) + receiver * partitionsPerWorker;
    const starts = Array.from(arena.heap.i32.subarray(first, first + partitionsPerWorker + 1));
    const bounds = starts.map((start) => start - starts[0]);
    const chosen = idsAt(order + starts[0] * 4, bounds.at(-1)!);
    if (chosen.count === 0) continue;
    if (worker === route.self) {
      const own = context.arena.child();
      const kept = vectors.map((vector) =>
        vector.kind === 'constant'
          ? constantOf(vector.type, vector.value, chosen.count, own)
          : take(vector, chosen, own),
      );
      context.receive(route.stage, [{ bounds, vectors: kept, arena: own }]);
    } else {
      const columns = vectors.map((vector) => pack(take(vector, chosen, arena), arena));
      outbox.add(receiver, { position: 0, bounds, columns });
    }
  }
}

/** A dense table's groups come in the order of their ids, so most batches go whole to one worker, and merge in order. */
function dealByIdRuns(
  batch: Batch,
  { ids, dictionary }: Coded,
  route: Route,
  outbox: Outbox,
  context: QueryContext,
): void {
  const { length, arena } = batch;
  const { receivers } = route;
  const runLength = Math.min(BATCH_ROWS, dictionary.entries.length / receivers.length / LEAST_RUNS_PER_WORKER);
  const shift = Math.max(0, Math.floor(Math.log2(runLength)));
  const wide = widen(ids, arena);
  for (const [receiver, worker] of receivers.entries()) {
    const mask = arena.allocate(length);
    arena.kernels.markDealt(wide, length, shift, receivers.length, receiver, mask);
    const rows = batch.filter(mask);
    if (rows.length === 0) continue;
    const bounds = [0, rows.length];
    const vectors = columnsOf(rows, route.columnCount);
    if (worker !== route.self) {
      outbox.add(receiver, { position: 0, bounds, columns: vectors.map((vector) => pack(vector, arena)) });
      continue;
    }
    const own = context.arena.child();
    const copies = vectors.map((vector) => {
      const copy = new VectorBuilder(vector.type, own);
      copy.append(vector, arena);
      return copy.build();
    });
    context.receive(route.stage, [{ bounds, vectors: copies, arena: own }]);
  }
}

/** Equal keys hash alike on every worker. */
function hashRows(keys: readonly Vector[], length: number, arena: Arena): number {
  const hashes = arena.filled(length * 4, 0);
  for (const vector of keys) {
    if (isShared(vector)) {
      arena.kernels.hashIds(hashes, vector.ids.address, vector.ids.bytes, length);
      continue;
    }
    const key = flatKey(vector, arena);
    if (key.offsets) arena.kernels.hashVariable(hashes, key.offsets, key.values, key.valid, length);
    else arena.kernels.hashWords(hashes, wordsOf(key, arena), key.valid, length);
  }
  return hashes;
}

function columnsOf(batch: Batch, count: number): Vector[] {
  return Array.from({ length: count }, (_, index) => batch.column(index));
}
