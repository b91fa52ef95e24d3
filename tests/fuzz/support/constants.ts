import type { Context } from './context.ts';
import { avoids } from './steering.ts';
import { WORDS, type Kind } from './tables.ts';

const CONSTANTS: Partial<Record<Kind, readonly unknown[]>> = {
  int: [1, 0, 2, 3, 5, -1, -3, 8, 10, 100, 2024],
  real: [0.5, 0, 1, -1.25, 2.75, 4, -100, 250.5],
  rough: [0.5, 3],
  text: WORDS,
  bool: [true, false],
  time: [1_704_067_200_000, 1_709_251_199_999, 1_609_632_000_000],
  wideInt: [0, -1, 2 ** 31 - 1, 2 ** 31, -(2 ** 31), 2n ** 53n + 1n, 2n ** 63n - 1n],
  wideReal: [0, 0.1, 1e300, -1e-7],
  float: [0, -1.5, 20.25],
  decimal: [0, 1, -0.01, 99.5],
  bytes: ['00', '61', '80ff'],
};

export function constant(context: Context, kind: Kind, samples: readonly unknown[] = []): string {
  const { dice, target, inDuckDbSpelling } = context;
  const fitsInt = kind === 'wideInt' && avoids(target, 'folded-comparison');
  const usual = CONSTANTS[kind]!.filter((one) => !fitsInt || Math.abs(Number(one)) < 2 ** 31 - 1);
  const value = String(dice.pick(samples.length > 0 && dice.chance(0.7) ? samples : usual));
  switch (kind) {
    case 'text':
      return `'${value.replaceAll("'", "''")}'`;
    case 'time': {
      const text = new Date(Number(value)).toISOString().replace('T', ' ').slice(0, -1);
      return target.isSingleStage ? `CAST('${text}' AS TIMESTAMP)` : `TIMESTAMP '${text}'`;
    }
    case 'bytes':
      return inDuckDbSpelling ? `unhex('${value}')` : target.isSingleStage ? `hexToBytes('${value}')` : `X'${value}'`;
    case 'float':
      return inDuckDbSpelling && avoids(target, 'float-constant') ? `CAST(${value} AS FLOAT)` : value;
    case 'real':
    case 'rough':
    case 'wideReal': {
      const text = Number(value).toExponential();
      return inDuckDbSpelling || Math.abs(Number(value)) > 1e9 ? text : /[.e]/.test(value) ? value : `${value}.0`;
    }
    default:
      return value;
  }
}
