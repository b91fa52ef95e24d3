import { TastevinError } from '../base/errors.ts';
import type { IndexKind } from './kind.ts';

/** Where several can answer a predicate, the first is used. */
const LOADERS: Readonly<Record<string, () => Promise<IndexKind>>> = {
  // One line a kind, such as: json: async () => (await import('./json/index.ts')).JSON_INDEX,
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
