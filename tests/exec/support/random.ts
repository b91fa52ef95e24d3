/** A small seeded generator, so that a failing case is named by its seed. */
export function randomFrom(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (count: number) => Math.floor(uniform() * count);
  return {
    uniform,
    below,
    chance: (odds: number) => uniform() < odds,
    pick: <T>(choices: readonly T[]): T => choices[below(choices.length)],
    some: <T>(least: number, most: number, make: () => T): T[] =>
      Array.from({ length: least + below(most - least + 1) }, make),
  };
}

export type Random = ReturnType<typeof randomFrom>;
