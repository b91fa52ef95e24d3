import { splitOnce, usageError } from './command.ts';

export interface FlagSet {
  /** Flags that take a value, each with its other spellings. */
  readonly valued: readonly (readonly string[])[];
  readonly switches?: readonly string[];
}

/** Taken by every command, and ignored: this database has no login. */
const LOGIN_FLAGS = [['-user'], ['-password'], ['-authToken'], ['-authTokenUrl']];

/** The flags of a pinot-admin.sh command, by their first spelling. */
export class AdminFlags {
  private readonly values = new Map<string, string[]>();

  constructor(args: readonly string[], { valued, switches = [] }: FlagSet) {
    const rest = args.toReversed();
    for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
      const [written, joined] = splitOnce(word, '=');
      const name = [...valued, ...LOGIN_FLAGS].find((spellings) => spellings.includes(written))?.[0];
      if (name) {
        const value = joined ?? rest.pop();
        if (value === undefined) throw usageError(`${written} has no value. Add one after it.`);
        this.values.set(name, [...this.all(name), value]);
      } else if (switches.includes(written)) {
        this.values.set(written, [joined ?? 'true']);
      } else {
        const isFlag = /^--?[a-z]+$/i.test(written) && !this.has('-password') && !this.has('-authToken');
        const known = [...valued.map(([first]) => first), ...switches].join(', ');
        const cause = isFlag ? `There is no flag ${written}` : 'An argument is not a flag, or needs quotes around it';
        throw usageError(`${cause}. The flags are ${known}.`);
      }
    }
  }

  has(name: string): boolean {
    return this.values.has(name);
  }

  all(name: string): string[] {
    return this.values.get(name) ?? [];
  }

  get(name: string): string | undefined {
    return this.all(name).at(-1);
  }

  isOn(name: string): boolean {
    return this.get(name)?.toLowerCase() === 'true';
  }

  required(name: string): string {
    const value = this.get(name);
    if (value === undefined) throw usageError(`${name} is missing. Add it, with its value.`);
    return value;
  }
}
