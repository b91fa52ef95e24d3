import { Arena } from '../../kernels/arena.ts';
import type { Heap } from '../../kernels/heap.ts';

interface Entry {
  readonly arena: Arena;
  readonly value: Promise<unknown>;
  readonly segmentIds: readonly string[];
  holders: number;
}

/** Things read or derived from segments, kept in the heap until it needs the room. The least recently used go first. */
export class ColumnCache {
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly heap: Heap) {
    heap.reclaim = (): boolean => this.#evictOne();
  }

  /** The value under `key`, built if it is not there. It stays until `holder` is reset. */
  hold<T>(key: string, segmentIds: readonly string[], holder: Arena, build: (arena: Arena) => Promise<T>): Promise<T> {
    const entry = this.#entries.get(key) ?? this.#start(key, segmentIds, build);
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    entry.holders++;
    holder.onReset(() => entry.holders--);
    return entry.value as Promise<T>;
  }

  /** Drops what came from any other segment, unless it is in use. */
  retain(liveSegmentIds: ReadonlySet<string>): void {
    for (const [key, entry] of this.#entries) {
      if (entry.holders === 0 && !entry.segmentIds.every((id) => liveSegmentIds.has(id))) this.#drop(key, entry);
    }
  }

  #start(key: string, segmentIds: readonly string[], build: (arena: Arena) => Promise<unknown>): Entry {
    const arena = new Arena(this.heap);
    // The build holds its own entry, since those who asked for it may give up first.
    const entry: Entry = { arena, segmentIds, holders: 1, value: build(arena) };
    entry.value.then(
      () => entry.holders--,
      () => this.#drop(key, entry),
    );
    return entry;
  }

  #evictOne(): boolean {
    for (const [key, entry] of this.#entries) {
      if (entry.holders > 0) continue;
      this.#drop(key, entry);
      return true;
    }
    return false;
  }

  #drop(key: string, entry: Entry): void {
    this.#entries.delete(key);
    entry.arena.reset();
  }
}
