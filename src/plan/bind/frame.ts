import { LONG_RANGE } from '../../base/convert.ts';
import { isNumeric } from '../../base/types.ts';
import { arithmetic, caseOf, literal } from '../../expr/build.ts';
import { castTo, isInteger } from '../../expr/coerce.ts';
import { compare } from '../../expr/comparison.ts';
import type { Expr } from '../../expr/expression.ts';
import type { Frame, FrameBound } from '../../expr/window.ts';
import { constantOf } from '../../functions/definition.ts';
import { errorAt, notSupported } from '../../sql/place.ts';
import type { BoundSpec, FrameSpec, WindowSpec } from '../../sql/syntax.ts';
import type { ExpressionBinder } from './expression.ts';

const UNIT_MILLIS = new Map(
  Object.entries({ millisecond: 1, second: 1e3, minute: 6e4, hour: 36e5, day: 864e5, week: 6048e5 }),
);

/** A window's sort key in a type to which a RANGE can add its distances. */
export function rangeKey(key: Expr): Expr {
  if (key.type === 'FLOAT') return castTo(key, 'DOUBLE');
  return key.type === 'INT' || key.type === 'TIMESTAMP' ? castTo(key, 'LONG') : key;
}

export function measuresValues({ frame }: WindowSpec): boolean {
  return frame?.unit === 'range' && (frame.from.distance ?? frame.to.distance) !== undefined;
}

/** `keys` are the columns by which the window sorts. */
export function bindFrame({ frame, orderBy }: WindowSpec, keys: readonly Expr[], binder: ExpressionBinder): Frame {
  if (!frame) return { start: { kind: 'unbounded' }, end: { kind: 'peers' } };
  const bind = (bound: BoundSpec, isEnd: boolean): FrameBound => {
    if (!bound.distance && bound.side !== 0) return { kind: 'unbounded' };
    if (!bound.distance) return frame.unit === 'rows' ? { kind: 'rows', offset: 0 } : { kind: 'peers' };
    const distance = distanceOf(bound, frame, binder);
    if (frame.unit === 'rows') return { kind: 'rows', offset: Number(distance) * bound.side };
    const [key] = keys;
    if (keys.length !== 1 || !isNumeric(key.type)) {
      throw errorAt(frame, 'SQL_VALIDATION', 'A RANGE with a distance needs ORDER BY one number or time.');
    }
    if (key.type === 'BIG_DECIMAL') throw notSupported(frame, 'a RANGE over BIG_DECIMAL', 'Cast the key to DOUBLE.');
    const sign = orderBy[0].descending ? -1 : 1;
    if (key.type === 'DOUBLE') {
      return { kind: 'value', limit: arithmetic('+', key, literal('DOUBLE', Number(distance) * bound.side * sign)) };
    }
    const steps =
      typeof distance === 'bigint'
        ? distance * BigInt(bound.side)
        : BigInt((isEnd ? Math.floor : Math.ceil)(distance * bound.side));
    return { kind: 'value', limit: saturatedSum(key, steps * BigInt(sign)) };
  };
  return { start: bind(frame.from, false), end: bind(frame.to, true) };
}

function distanceOf(bound: BoundSpec, frame: FrameSpec, binder: ExpressionBinder): number | bigint {
  const syntax = bound.distance!;
  const given = binder.bind(syntax);
  const scale = bound.unit === undefined ? 1 : UNIT_MILLIS.get(bound.unit.toLowerCase().replace(/s$/, ''));
  if (!scale) throw notSupported(frame, `a RANGE in ${bound.unit}`, 'Use a unit of fixed length, such as DAY.');
  const size = Number(constantOf(given) ?? NaN);
  const isWhole = isInteger(given.type) && bound.unit === undefined;
  if (size >= 0 && size * scale < 2 ** 63 && (isWhole || frame.unit === 'range')) {
    return isWhole ? BigInt(constantOf<bigint>(given)!) : size * scale;
  }
  const wanted = frame.unit === 'rows' ? 'a whole number' : 'a number';
  throw errorAt(syntax, 'SQL_VALIDATION', `The distance must be ${wanted} that is constant and not negative.`);
}

function saturatedSum(key: Expr, amount: bigint): Expr {
  const edge = LONG_RANGE[amount < 0n ? 0 : 1];
  const overflows = compare(amount < 0n ? '<' : '>', key, literal('LONG', edge - amount));
  return caseOf([overflows, literal('LONG', edge), arithmetic('+', key, literal('LONG', amount))]);
}
