// Random tables and expressions. No expression made here can fail, and doubles are exact in any order of summing.
import { elementType, isArrayType, type Scalar, type SqlType, type Value } from '../../../src/base/types.ts';
import type { Aggregation } from '../../../src/expr/aggregation.ts';
import type { Expr, LikePart } from '../../../src/expr/expression.ts';
import type { TestColumn, TestTable } from './cluster.ts';
import type { Random } from './random.ts';

const STEMS = ['', 'a', 'Ab', 'shared prefix of some length ', 'é', '\u{1F600}', '\uFFFD', '\u212A', 'İſ', 'ı'];
export const SCALARS = [
  'INT',
  'LONG',
  'FLOAT',
  'DOUBLE',
  'BOOLEAN',
  'TIMESTAMP',
  'STRING',
  'BYTES',
  'BIG_DECIMAL',
] as const;

function nth(type: SqlType, n: number): Scalar {
  const signed = n % 2 ? -n : n;
  if (type === 'LONG') return BigInt(signed) * 1_000_003n;
  if (type === 'FLOAT') return n === 5 ? NaN : signed / 4;
  if (type === 'DOUBLE') return signed / 8;
  if (type === 'BOOLEAN') return n % 2 === 0;
  if (type === 'TIMESTAMP') return 1_700_000_000_000 + signed * 60_000;
  if (type === 'STRING') return STEMS[n % STEMS.length] + (n < STEMS.length ? '' : n.toString(36));
  if (type === 'BYTES') return Uint8Array.from(n ? String(n) : '', (digit) => Number(digit) * 28);
  return type === 'BIG_DECIMAL' ? String(signed / 4) : signed;
}

export function randomTable(random: Random, segmentRows: number[]): TestTable {
  const rowCount = segmentRows.reduce((sum, rows) => sum + rows, 0);
  const types: SqlType[] = [...SCALARS, 'INT', 'LONG', 'STRING', 'STRING', 'DOUBLE', 'INT_ARRAY', 'STRING_ARRAY'];
  const columns = types.map((type, index): TestColumn => {
    const variety = random.pick([3, 20, 255, 256, 3000, 90_000]);
    const nullOdds = random.pick([0, 0, 0.2]);
    const ascends = random.chance(0.2);
    const scalar = (row: number) =>
      nth(elementType(type), ascends ? 2 * Math.floor((row / rowCount) * variety) : random.below(variety));
    const values = Array.from({ length: rowCount }, (_, row) => {
      if (random.chance(nullOdds)) return null;
      return isArrayType(type) ? random.some(1, 3, () => scalar(row)) : scalar(row);
    });
    const rawEvery = random.pick([0, 0, 0, 1, 2]);
    const nullValue = isArrayType(type) ? [nth(elementType(type), 1)] : nth(type, 1);
    return { name: `c${index}`, type, values, nullValue, isRaw: (segment) => segment % rawEvery === 0 };
  });
  return { columns, segmentRows };
}

export function expressionsOver(random: Random, types: readonly SqlType[]) {
  const literal = (type: SqlType, value: Value = nth(type, random.below(random.pick([4, 300])))): Expr => ({
    kind: 'literal',
    type,
    value,
  });
  const columnsOf = (fits: (type: SqlType) => boolean): Expr[] =>
    types.flatMap((type, index) => (fits(type) ? [{ kind: 'column', type, index }] : []));
  const leaf = (type: SqlType): Expr => {
    const columns = columnsOf((other) => other === type);
    if (columns.length > 0 && random.chance(0.9)) return random.pick(columns);
    return random.chance(0.2) ? literal(type, null) : literal(type);
  };
  const operator = () => random.pick(['=', '<>', '<', '<=', '>', '>='] as const);
  const likePart = (): LikePart =>
    random.pick(['any', 'any', 'one', { text: random.pick(['a', 'B', 'is', '1', 'k']) }]);

  function condition(depth: number): Expr {
    const type = random.pick(SCALARS);
    const operand = () => value(type, depth - 1);
    const arrays = columnsOf(isArrayType);
    const kind = random.below(depth > 0 ? 11 : 8);
    if (kind < 3) return { kind: 'compare', type: 'BOOLEAN', operator: operator(), args: [operand(), literal(type)] };
    if (kind === 3) return { kind: 'compare', type: 'BOOLEAN', operator: operator(), args: [operand(), operand()] };
    if (kind === 4) {
      const values = random.some(1, 9, () => nth(type, random.below(12)));
      return { kind: 'in', type: 'BOOLEAN', values, args: [operand()] };
    }
    if (kind === 5) {
      return {
        kind: 'like',
        type: 'BOOLEAN',
        pattern: random.some(1, 4, likePart),
        args: [value('STRING', depth - 1)],
      };
    }
    if (kind === 6 && arrays.length > 0) {
      const array = random.pick(arrays);
      const element: Expr = { kind: 'column', type: elementType(array.type), index: 0 };
      const args = [element, literal(element.type)] as const;
      const predicate: Expr = { kind: 'compare', type: 'BOOLEAN', operator: operator(), args };
      return { kind: 'anyElement', type: 'BOOLEAN', predicate, args: [array] };
    }
    if (kind < 8) return { kind: 'isNull', type: 'BOOLEAN', args: [operand()] };
    if (kind === 8) return { kind: 'not', type: 'BOOLEAN', args: [condition(depth - 1)] };
    return { kind: random.pick(['and', 'or']), type: 'BOOLEAN', args: random.some(2, 3, () => condition(depth - 1)) };
  }

  function value(type: SqlType, depth: number): Expr {
    if (depth <= 0 || random.chance(0.5)) return leaf(type);
    if (random.chance(0.3)) {
      const branches = random.some(1, 2, () => [condition(depth - 1), value(type, depth - 1)]);
      return { kind: 'case', type, args: [...branches.flat(), value(type, depth - 1)] };
    }
    const cast = (from: SqlType): Expr => ({ kind: 'cast', type, args: [leaf(from)] });
    if (type === 'BOOLEAN') return condition(depth - 1);
    if (type === 'STRING') return random.chance(0.5) ? cast('INT') : shout(value(type, depth - 1));
    if (type === 'LONG' && random.chance(0.3)) {
      return { kind: 'bucket', type, width: 3_600_000n, origin: 7n, args: [cast(random.pick(['TIMESTAMP', 'INT']))] };
    }
    if (type === 'INT') return { kind: 'arithmetic', type, operator: '%', args: [leaf(type), literal(type, 7)] };
    if (type !== 'LONG' && type !== 'DOUBLE') return leaf(type);
    return { kind: 'arithmetic', type, operator: random.pick(['+', '-']), args: [value(type, depth - 1), cast('INT')] };
  }

  function aggregation(): Aggregation {
    if (random.chance(0.35)) return statistic();
    const kind = random.pick(['rows', 'count', 'sum', 'min', 'max', 'distinctCount'] as const);
    if (kind === 'rows') return { kind: 'count', type: 'LONG', args: [] };
    if (kind === 'sum') {
      const type = random.pick(['LONG', 'DOUBLE'] as const);
      return { kind, type, args: [value(type, 1)] };
    }
    if (kind === 'distinctCount' && random.chance(0.3)) {
      const { type } = any(0);
      const filtered: Expr = { kind: 'case', type, args: [condition(1), leaf(type), literal(type, null)] };
      return { kind, type: 'LONG', args: [filtered] };
    }
    if (kind === 'count' || kind === 'distinctCount') return { kind, type: 'LONG', args: [any(1)] };
    const type = random.pick(SCALARS.slice(0, 8));
    return { kind, type, args: [value(type, 1)] };
  }

  function statistic(): Aggregation {
    const kind = random.pick(['percentile', 'percentile', 'valueAt', 'elements'] as const);
    const arrays = columnsOf(isArrayType);
    if (kind === 'elements' && arrays.length > 0) {
      const array = random.pick(arrays);
      const element: Expr = { kind: 'column', type: elementType(array.type), index: 0 };
      const extreme = random.pick(['min', 'max'] as const);
      const each = random.pick<Aggregation>([
        { kind: random.pick(['count', 'distinctCount'] as const), type: 'LONG', args: [element] },
        { kind: extreme, type: element.type, args: [element] },
        element.type === 'INT'
          ? { kind: 'sum', type: 'LONG', args: [{ kind: 'cast', type: 'LONG', args: [element] }] }
          : { kind: 'valueAt', type: element.type, args: [element, literal('INT')], extreme },
      ]);
      return { kind, type: each.type, args: [array], each };
    }
    const fixed = value(random.pick(SCALARS.slice(0, 6)), 1);
    if (kind === 'valueAt') {
      const picked = any(1);
      return { kind, type: picked.type, args: [picked, fixed], extreme: random.pick(['min', 'max'] as const) };
    }
    const rule = random.pick(['past', 'reaching', 'interpolated'] as const);
    const arg = rule === 'interpolated' ? value('DOUBLE', 1) : fixed;
    return { kind: 'percentile', type: arg.type, args: [arg], percent: random.pick([0, 25, 50, 75, 100]), rule };
  }

  /** Its last digits depend on the order of the rows. */
  function moments(): Aggregation {
    const kind = random.pick(['variance', 'covariance', 'correlation'] as const);
    const args = Array.from({ length: kind === 'variance' ? 1 : 2 }, () => value('DOUBLE', 1));
    return { kind, type: 'DOUBLE', args, isSample: kind !== 'correlation' && random.chance(0.5) };
  }

  const any = (depth: number) => value(random.pick(SCALARS), depth);
  const column = () => random.pick(columnsOf(() => true));
  return { condition, any, column, aggregation, moments, value, leaf, literal };
}

function shout(text: Expr): Expr {
  return { kind: 'call', type: 'STRING', name: 'shout', args: [text] };
}
