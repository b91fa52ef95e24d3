import { randomFrom, type Random } from '../../exec/support/random.ts';
import { avoids, type Target } from './steering.ts';

/**
 * What an expression may be used for. Sums of `int` and `real` are exact in any order. The `wide` kinds hold extreme
 * values. The last digits of a `rough` value depend on who computes it, so nothing groups, sorts or filters by one.
 */
export type Kind = (typeof KEY_KINDS)[number] | 'rough' | 'ints' | 'texts' | 'json';
// prettier-ignore
export const KEY_KINDS = [
  'int', 'text', 'real', 'bool', 'time', 'wideInt', 'wideReal', 'float', 'decimal', 'bytes',
] as const;

export interface Field {
  readonly name: string;
  readonly type: string;
  readonly kind: Kind;
  /** The default null value, where Pinot's own would make sums inexact. */
  readonly whenNull?: number;
}

export const FIELDS: readonly Field[] = [
  { name: 'id', type: 'INT', kind: 'int' },
  { name: 'i', type: 'INT', kind: 'int', whenNull: -1 },
  { name: 'j', type: 'INT', kind: 'int', whenNull: 0 },
  { name: 'l', type: 'LONG', kind: 'int', whenNull: 7 },
  { name: 'd', type: 'DOUBLE', kind: 'real', whenNull: 0 },
  { name: 'r', type: 'DOUBLE', kind: 'real', whenNull: -0.5 },
  { name: 's', type: 'STRING', kind: 'text' },
  { name: 'u', type: 'STRING', kind: 'text' },
  { name: 'b', type: 'BOOLEAN', kind: 'bool' },
  { name: 'ts', type: 'TIMESTAMP', kind: 'time' },
  { name: 'xi', type: 'INT', kind: 'wideInt' },
  { name: 'xl', type: 'LONG', kind: 'wideInt' },
  { name: 'xd', type: 'DOUBLE', kind: 'wideReal' },
  { name: 'f', type: 'FLOAT', kind: 'float' },
  { name: 'bd', type: 'BIG_DECIMAL', kind: 'decimal' },
  { name: 'raw', type: 'BYTES', kind: 'bytes' },
  { name: 'mi', type: 'INT', kind: 'ints' },
  { name: 'ms', type: 'STRING', kind: 'texts' },
  { name: 'doc', type: 'JSON', kind: 'json' },
];

export const isList = (kind: Kind) => kind === 'ints' || kind === 'texts';

export interface Table {
  readonly name: string;
  /** In the order of `FIELDS`. A TIMESTAMP is epoch millis, and BYTES are hex. */
  readonly rows: any[][];
}

export const WORDS = ['a', 'b', 'ab', 'Ab', 'abc', 'red', 'Red wine', 'a,b,c', '', ' a ', "it's", '50%', 'a_b', '12'];
const RARE_WORDS = ['null', 'é', 'Éa', '日本', 'a.b', 'long'.repeat(9), 'longlonglonG'];
const WIDE_WORDS = ['🍷', '\uFB01n', 'a😀'];
const TIMES = ['2024-02-29T23:59:59.999Z', '2024-03-31T01:00Z', '2021-01-03T00:00Z', '1969-12-31T23:59:58.5Z'];

function valueMakers({ below, chance, pick, some }: Random, target: Target): Record<string, () => unknown> {
  const around = (reach: number) => below(2 * reach + 1) - reach;
  const rare = avoids(target, 'utf-16') || avoids(target, 'split-emoji') ? RARE_WORDS : [...RARE_WORDS, ...WIDE_WORDS];
  const word = () => pick(chance(0.2) ? rare : WORDS);
  return {
    i: () => below(12) - 3,
    j: () => around(pick([10, 1000])),
    l: () => around(pick([10, 100_000])),
    d: () => around(20) / 4,
    r: () => around(4000) / 8,
    s: word,
    u: () => (chance(0.3) ? word() : word() + below(1000).toString(36)),
    b: () => chance(0.5),
    ts: () => (chance(0.3) ? Date.parse(pick(TIMES)) : 1_704_067_200_000 + around(1e5) * pick([1, 1000, 900_000])),
    xi: () => pick([0, -1, 2 ** 31 - 1, -(2 ** 31), 1 - 2 ** 31, 65_536, 255, around(2e9)]),
    xl: () => pick([0n, -1n, 2n ** 63n - 1n, -(2n ** 63n), 2n ** 53n + 1n, 2n ** 53n, 2n ** 31n, BigInt(around(4e15))]),
    xd: () => pick([0, 0.1, -0.3, 1e300, -Number.MAX_VALUE, Number.MIN_VALUE, 2 ** 53, 1e-7, around(1e9) / 1000]),
    f: () => pick([0, 0.1, -1.5, 16_777_216, 3e38, around(1e4) / 100]),
    bd: () => String(pick([0, 1, -0.01, 100, around(1e6) / 100])),
    raw: () => some(1, 3, () => pick(['00', '7f', '80', 'ff', '61'])).join(''),
    mi: () => some(1, 4, () => below(9) - 2),
    ms: () => some(1, 3, word),
    doc: () => JSON.stringify({ k: below(5), ...(chance(0.7) && { w: pick(WORDS) }), a: some(0, 3, () => below(4)) }),
  };
}

function randomRows(random: Random, target: Target, count: number): any[][] {
  const { chance, pick } = random;
  const makers = valueMakers(random, target);
  const columns = FIELDS.slice(1).map(({ name, kind }) => {
    const pool = Array.from({ length: pick([1, 3, 8, 8, 40, 300, count]) }, makers[name]);
    const nullOdds = isList(kind) && avoids(target, 'null-lists') ? 0 : chance(0.03) ? 1 : pick([0, 0, 0.05, 0.2, 0.6]);
    const values = Array.from({ length: count }, (): any => (chance(nullOdds) ? null : pick(pool)));
    // Sorted columns give segments that differ in their ranges, and runs of equal values.
    return !isList(kind) && chance(0.15) ? values.sort((a, b) => Number(a > b) - Number(a < b)) : values;
  });
  return Array.from({ length: count }, (_, id) => [id, ...columns.map((column) => column[id])]);
}

/** A main table and two small ones. One main table in eight has more rows than a batch. */
export function randomTables(seed: number, target: Target): Table[] {
  const random = randomFrom(seed);
  const { pick } = random;
  const sizes = [seed % 8 === 7 ? 17_000 : pick([9, 40, 130, 300, 700]), pick([8, 25, 60]), pick([1, 4, 12])];
  return sizes.map((size, i) => ({ name: `t${i}`, rows: randomRows(random, target, size) }));
}
