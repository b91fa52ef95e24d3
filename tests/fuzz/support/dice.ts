// A query is a function of a tree of draws. Shrinking edits the tree and generates again, so that every smaller query
// is still one that the generator could have made. A draw of 0, or a missing one, always gives the simplest choice.

export interface Draws {
  readonly label: string;
  readonly values: number[];
  readonly parts: Draws[];
}

const blank = (label: string): Draws => ({ label, values: [], parts: [] });

export class Dice {
  readonly drawn = blank('');
  #current = this.drawn;
  #script: Draws | undefined;
  readonly #fresh: () => number;

  /** Takes a source of new draws, or draws to replay. */
  constructor(source: Draws | (() => number)) {
    this.#fresh = typeof source === 'function' ? source : () => 0;
    this.#script = typeof source === 'function' ? undefined : source;
  }

  #draw(): number {
    const value = this.#script?.values[this.#current.values.length] ?? this.#fresh();
    this.#current.values.push(value);
    return value;
  }

  below = (count: number) => Math.floor(this.#draw() * count);
  chance = (odds: number) => this.#draw() > 1 - odds;
  pick = <T>(choices: readonly T[]): T => choices[this.below(choices.length)];

  /** Draws that shrink as a unit. A part may take the place of an enclosing one with the same label. */
  part<T>(label: string, make: () => T): T {
    const [outer, script] = [this.#current, this.#script];
    this.#script = script?.parts[outer.parts.length];
    outer.parts.push((this.#current = blank(label)));
    const made = make();
    [this.#current, this.#script] = [outer, script];
    return made;
  }

  maybe = <T>(odds: number, make: () => T) => this.part('maybe', () => (this.chance(odds) ? make() : undefined));

  some<T>(least: number, most: number, make: () => T): T[] {
    const makeItem = (_, i: number) => this.part('item', () => (this.chance(0.5) || i < least ? [make()] : []));
    return this.part('list', () => Array.from({ length: most }, makeItem).flat());
  }
}

const descendants = (draws: Draws): Draws[] => draws.parts.flatMap((part) => [part, ...descendants(part)]);

/** Trees that are one edit simpler, the boldest edits first. */
export function* simpler(draws: Draws): Generator<Draws> {
  const { label, values, parts } = draws;
  if (label) yield* [blank(label), ...descendants(draws).filter((part) => part.label === label)];
  if (label === 'list') for (const part of parts) yield { ...draws, parts: parts.filter((other) => other !== part) };
  for (const [i, part] of parts.entries()) {
    for (const edited of simpler(part)) yield { ...draws, parts: parts.with(i, edited) };
  }
  for (const [i, value] of values.entries()) if (value > 0) yield { ...draws, values: values.with(i, 0) };
}
