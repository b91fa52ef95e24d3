import { TastevinError } from '../base/errors.ts';
import type { IndexKind } from './kind.ts';

const LOADERS: Readonly<Record<string, () => Promise<IndexKind>>> = {
  sorted: async () => (await import('./sorted.ts')).SORTED_INDEX,
  inverted: async () => (await import('./inverted.ts')).INVERTED_INDEX,
  range: async () => (await import('./inverted.ts')).RANGE_INDEX,
  timestamp: async () => (await import('./timestamp.ts')).TIMESTAMP_INDEX,
  json: async () => (await import('./search/json.ts')).JSON_INDEX,
  text: async () => (await import('./search/text.ts')).TEXT_INDEX,
  bloom: async () => (await import('./bloom.ts')).BLOOM_FILTER,
  partition: async () => (await import('./partition/index.ts')).PARTITIONS,
  'star-tree': async () => (await import('./star-tree/index.ts')).STAR_TREE,
};

const loaded = new Map<string, IndexKind>();

/** Fetches the code of those kinds that this thread has not used yet. */
export async function loadKinds(names: Iterable<string>): Promise<void> {
  const missing = [...names].filter((name) => !loaded.has(name));
  await Promise.all(
    missing.map(async (name) => {
      if (!Object.hasOwn(LOADERS, name)) throw new TastevinError('NOT_SUPPORTED', `There is no index kind ${name}.`);
      loaded.set(name, await LOADERS[name]());
    }),
  );
}

/** A kind that `loadKinds` has fetched. */
export function kindNamed(name: string): IndexKind {
  return loaded.get(name)!;
}
