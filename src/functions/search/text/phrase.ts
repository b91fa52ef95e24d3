import type { Phrase } from './query.ts';

/** Whether a text has the phrase, given the ascending positions of each of its words there. */
export function phraseOccurs(
  { words, offsets, slop, measure }: Phrase,
  positions: readonly ArrayLike<number>[],
): boolean {
  const cursors = positions.map(() => 0);
  /** A word's first position from `least` on. `least` never falls, so the search goes on from where it stopped. */
  const next = (word: number, least: number): number => {
    const own = positions[word];
    while (cursors[word] < own.length && own[cursors[word]] < least) cursors[word]++;
    return cursors[word] < own.length ? own[cursors[word]] : Infinity;
  };
  const width = measure === 'unordered' ? slop + words.length - 1 : slop;
  const taken = new Map<string, number>();
  // Each round puts every word as early as it can go in a window, and moves the window up to the one that is latest.
  for (let from = -offsets.at(-1)!; ;) {
    let [latest, previous] = [from, -Infinity];
    taken.clear();
    for (let word = 0; word < words.length; word++) {
      const offset = measure === 'unordered' ? 0 : offsets[word];
      // A repeated word needs a position of its own.
      if (measure === 'moves') previous = taken.get(words[word].prefix) ?? -Infinity;
      const position = next(word, Math.max(from + offset, previous + 1));
      if (position === Infinity) return false;
      if (measure === 'moves') taken.set(words[word].prefix, position);
      if (measure === 'ordered') previous = position;
      latest = Math.max(latest, position - offset);
    }
    if (latest - from <= width) return true;
    from = latest - width;
  }
}
