import { Arena } from '../../kernels/arena.ts';
import type { Heap } from '../../kernels/heap.ts';

interface Entry {
  readonly arena: Arena;
  readonly value: Promise<unknown>;
  readonly segmentIds: readonly string[];
  holders: number;
  /** When it was last asked for, by the cache's own count. */
  usedAt: number;
}

/** Things read or derived from segments, kept in the heap until it needs the room. The least recently used go first. */
export class ColumnCache {
  readonly #entries = new Map<string, Entry>();
  #clock = 0;

  constructor(private readonly heap: Heap) {
    heap.reclaim = (): boolean => this.#evictOne();
  }

  /** The value under `key`, built if it is not there. It stays until `holder` is reset. */
  hold<T>(key: string, segmentIds: readonly string[], holder: Arena, build: (arena: Arena) => Promise<T>): Promise<T> {
    const entry = this.#entries.get(key) ?? this.#start(key, segmentIds, build);
    entry.usedAt = this.#clock++;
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
    const entry: Entry = { arena, segmentIds, holders: 1, usedAt: 0, value: build(arena) };
    this.#entries.set(key, entry);
    entry.value.then(
      () => entry.holders--,
      () => this.#drop(key, entry),
    );
    return entry;
  }

  #evictOne(): boolean {
    let oldest: [string, Entry] | undefined;
    for (const pair of this.#entries) {
      if (pair[1].holders === 0 && pair[1].usedAt < (oldest?.[1].usedAt ?? Infinity)) oldest = pair;
    }
    if (oldest) this.#drop(...oldest);
    return oldest !== undefined;
  }

  #drop(key: string, entry: Entry): void {
    this.#entries.delete(key);
    entry.arena.reset();
  }
}
