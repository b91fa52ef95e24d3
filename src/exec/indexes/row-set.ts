import { firstWhere } from '../../indexes/entries.ts';
import type { Rows } from '../../indexes/kind.ts';
import type { Arena } from '../../kernels/arena.ts';
import { Batch, BATCH_ROWS } from '../vectors/batch.ts';
import { idsAt, type Vector } from '../vectors/vector.ts';

/** Some of a segment's rows, in whichever form they came or is cheapest. Addresses are in the heap. */
export type RowSet = List | Runs | Mask;

interface List {
  readonly form: 'list';
  /** Of ascending 32-bit rows. */
  readonly address: number;
  readonly count: number;
}

interface Runs {
  readonly form: 'runs';
  /** Pairs of a start and an end that is left out. None is empty. */
  readonly runs: readonly number[];
}

interface Mask {
  readonly form: 'mask';
  /** Of a byte for each row. */
  readonly address: number;
}

/** Sorting a row costs about as much as clearing, counting and reading this many rows of a mask. */
const MASK_ROWS_PER_SORTED_ROW = 256;
/** Past this, a batch for each run would cost more than a mask. */
const MOST_RUNS_CUT_APART = 32;

export const NO_ROW: RowSet = { form: 'runs', runs: [] };

/** A mask may be empty too, which only its scan shows. */
export function isEmpty(set: RowSet): boolean {
  return set.form === 'list' ? set.count === 0 : set.form === 'runs' && set.runs.length === 0;
}

/**
 * The algebra of one segment's row sets. Work on a list or on runs does not grow with the segment. Each operation uses
 * up its operands, so that a filter of many predicates needs little memory.
 */
export class RowSets {
  readonly all: RowSet;
  /** The blocks that were made here, as opposed to those of cached indexes. */
  readonly #owned = new Set<number>();

  constructor(
    private readonly rowCount: number,
    private readonly arena: Arena,
  ) {
    this.all = { form: 'runs', runs: [0, rowCount] };
  }

  /** Takes what an index gave, which may be views of the heap that the next allocation empties. */
  adopt(rows: Rows): RowSet {
    if ('runs' in rows) return { form: 'runs', runs: rows.runs.filter((_, at, all) => all[at & ~1] < all[at | 1]) };
    if (!('lists' in rows)) return this.#listOf(rows);
    const { buffer } = this.arena.heap.u8;
    const held = rows.lists.flatMap((list) => (list.buffer === buffer ? [this.#listOf(list)] : []));
    const others = rows.lists.filter((list) => list.buffer !== buffer);
    return this.#unite([...held, ...others.map((list) => this.#listOf(list))]);
  }

  and(a: RowSet, b: RowSet): RowSet {
    if (isEmpty(a) || b === this.all) return a;
    if (isEmpty(b) || a === this.all) return b;
    if (a.form === 'list' && (b.form !== 'list' || a.count <= b.count)) return this.#within(a, b);
    if (b.form === 'list') return this.#within(b, a);
    if (a.form === 'runs' && b.form === 'runs') return { form: 'runs', runs: overlaps(a.runs, b.runs) };
    return this.#joinMasks('maskAnd', a, b);
  }

  or(a: RowSet, b: RowSet): RowSet {
    if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
    if (a.form === 'runs' && b.form === 'runs') return this.not(this.and(this.not(a), this.not(b)));
    return a.form === 'list' && b.form === 'list' ? this.#unite([a, b]) : this.#joinMasks('maskOr', a, b);
  }

  not(set: RowSet): RowSet {
    if (isEmpty(set)) return this.all;
    if (set.form === 'runs') return this.adopt({ runs: [0, ...set.runs, this.rowCount] });
    const [mask, address] = [this.#maskOf(set), this.#allocate(this.rowCount)];
    this.arena.kernels.maskNot(mask.address, this.rowCount, address);
    this.#free(mask);
    return { form: 'mask', address };
  }

  /** The set's rows of whole vectors. Only a mask makes batches that hold none. */
  *batches(set: RowSet, vectors: readonly Vector[], scratch: Arena, part: number): Generator<Batch> {
    const { rowCount } = this;
    if (set.form === 'list') {
      for (let at = 0; at < set.count; at += BATCH_ROWS) {
        const rows = idsAt(set.address + 4 * at, Math.min(BATCH_ROWS, set.count - at));
        yield Batch.over(vectors, 0, rowCount, scratch, part).select(rows);
      }
    } else if (set.form === 'runs' && set.runs.length <= 2 * MOST_RUNS_CUT_APART) {
      const { runs } = set;
      for (let at = 0; at < runs.length; at += 2) yield* Batch.cut(vectors, runs[at], runs[at + 1], scratch, part);
    } else {
      let { address } = this.#maskOf(set);
      for (const batch of Batch.cut(vectors, 0, rowCount, scratch, part)) {
        yield batch.filter(address);
        address += batch.length;
      }
    }
  }

  #allocate(bytes: number): number {
    const address = this.arena.allocate(bytes);
    this.#owned.add(address);
    return address;
  }

  #free(set: RowSet): void {
    if (set.form !== 'runs' && this.#owned.delete(set.address)) this.arena.release(set.address);
  }

  #listOf(rows: Int32Array): List {
    const count = rows.length;
    if (rows.buffer === this.arena.heap.u8.buffer) return { form: 'list', count, address: rows.byteOffset };
    const address = this.arena.copyOf(rows);
    this.#owned.add(address);
    return { form: 'list', count, address };
  }

  #view({ address, count }: List): Int32Array {
    return this.arena.heap.i32.subarray(address >> 2, (address >> 2) + count);
  }

  #joinMasks(kernel: 'maskAnd' | 'maskOr', ...sets: [RowSet, RowSet]): Mask {
    const [a, b] = sets.map((set) => this.#maskOf(set));
    const address = this.#allocate(this.rowCount);
    this.arena.kernels[kernel](a.address, b.address, this.rowCount, address);
    for (const mask of [a, b]) this.#free(mask);
    return { form: 'mask', address };
  }

  #maskOf(set: RowSet): Mask {
    if (set.form !== 'runs') return set.form === 'mask' ? set : this.#scatter([set]);
    const mask = this.#scatter([]);
    const { runs } = set;
    for (let at = 0; at < runs.length; at += 2)
      this.arena.heap.u8.fill(1, mask.address + runs[at], mask.address + runs[at + 1]);
    return mask;
  }

  #scatter(lists: readonly List[]): Mask {
    const address = this.#allocate(this.rowCount);
    const { u8, i32 } = this.arena.heap;
    u8.fill(0, address, address + this.rowCount);
    for (const list of lists) {
      for (let at = list.address >> 2, end = at + list.count; at < end; at++) u8[address + i32[at]] = 1;
      this.#free(list);
    }
    return { form: 'mask', address };
  }

  /** These lists need not ascend. */
  #unite(lists: readonly List[]): RowSet {
    const total = lists.reduce((sum, { count }) => sum + count, 0);
    if (total === 0) return NO_ROW;
    if (total * MASK_ROWS_PER_SORTED_ROW > this.rowCount) return this.#scatter(lists);
    const address = this.#allocate(4 * total);
    const rows = this.#view({ form: 'list', address, count: total });
    let count = 0;
    for (const list of lists) {
      rows.set(this.#view(list), count);
      count += list.count;
      this.#free(list);
    }
    rows.sort();
    count = 0;
    for (let at = 0; at < total; at++) if (at === 0 || rows[at] !== rows[count - 1]) rows[count++] = rows[at];
    return { form: 'list', address, count };
  }

  /** The rows of a list that are in another set too. */
  #within(list: List, other: RowSet): List {
    const address = this.#allocate(4 * list.count);
    const [rows, kept] = [this.#view(list), this.#view({ ...list, address })];
    let count = 0;
    if (other.form === 'mask') {
      const { u8 } = this.arena.heap;
      for (let at = 0; at < rows.length; at++) count += u8[other.address + (kept[count] = rows[at])];
    } else if (other.form === 'list') count = intersect(rows, this.#view(other), kept);
    else {
      const places = other.runs.map((bound) => firstWhere(rows.length, (at) => rows[at] >= bound));
      for (let at = 0; at < places.length; at += 2) {
        kept.set(rows.subarray(places[at], places[at + 1]), count);
        count += places[at + 1] - places[at];
      }
    }
    for (const set of [list, other]) this.#free(set);
    return { form: 'list', address, count };
  }
}

/** Gallops through the longer list, so that a rare value beside a common one costs little. Gives the count. */
function intersect(short: Int32Array, long: Int32Array, out: Int32Array): number {
  let [count, place] = [0, 0];
  for (let at = 0; at < short.length; at++) {
    const row = short[at];
    let stride = 1;
    for (; place + stride < long.length && long[place + stride] <= row; stride *= 2) place += stride;
    for (stride >>= 1; stride > 0; stride >>= 1) {
      if (place + stride < long.length && long[place + stride] <= row) place += stride;
    }
    if (long[place] === row) out[count++] = row;
  }
  return count;
}

function overlaps(a: readonly number[], b: readonly number[]): number[] {
  const runs: number[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const [start, end] = [Math.max(a[i], b[j]), Math.min(a[i + 1], b[j + 1])];
    if (start < end) runs.push(start, end);
    if (a[i + 1] === end) i += 2;
    else j += 2;
  }
  return runs;
}
