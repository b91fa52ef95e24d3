import { greatestDivisor, MILLIS_PER_DAY } from '../../base/timestamp.ts';
import type { Value } from '../../base/types.ts';
import { column } from '../../expr/build.ts';
import { fingerprint, hasPart, operandsOf, type Expr } from '../../expr/expression.ts';
import type { FunctionRuntime, Steadiness } from '../../functions/runtime.ts';
import type { Arena } from '../../kernels/arena.ts';
import { Batch } from '../vectors/batch.ts';
import { writeValues } from '../vectors/columns.ts';
import { flatten } from '../vectors/take.ts';
import { codedOf, idsAt, type Dictionary, type Flat, type Vector } from '../vectors/vector.ts';
import { isDeterministic, type Evaluator } from './evaluator.ts';
import { derive, MANY_BATCHES, successiveArenas } from './per-entry.ts';

/** An expression that depends on one time alone, and only through calls that keep their value for a while. */
export interface SteadyExpr {
  /** A LONG or a TIMESTAMP. */
  readonly time: Expr;
  /** The expression, with the time as column 0. */
  readonly ofTime: Expr;
  readonly calls: readonly Steadiness[];
}

/** The spans that fill `extent` millis from `start`. Unless `period` is 0, their values repeat after so many. */
interface Layout {
  readonly start: number;
  readonly extent: number;
  readonly span: number;
  readonly period: number;
}

/** The value in each span and, if `hasNull`, at last that for a null. */
interface Table extends Layout {
  readonly hasNull: boolean;
  readonly dictionary: Dictionary;
}

/** Tables reach this far from 1970, about 4,000 years. It is a whole number of weeks, below 2^47. */
const REACH = 210_000 * 7 * MILLIS_PER_DAY;
const MOST_SPANS = 2 ** 17;

export function asSteady(expr: Expr, functions: FunctionRuntime): SteadyExpr | undefined {
  if (!hasPart(expr, ({ type }) => type === 'TIMESTAMP')) return undefined;
  const calls: Steadiness[] = [];
  let hasChoice = false;
  const rewrite = (part: Expr): Expr | undefined => {
    if (part.kind === 'literal') return part;
    if (part.kind === 'column' || part.kind === 'anyElement') return undefined;
    const body = part.kind === 'call' ? functions.bodyOf(part) : undefined;
    if (body && !body.isDeterministic) return undefined;
    const args = operandsOf(part).map((arg) => {
      const known = calls.length;
      return rewrite(arg) ?? timeIn(arg, body?.steadiness, known);
    });
    hasChoice ||= part.kind === 'case' || part.kind === 'and' || part.kind === 'or';
    return args.includes(undefined) ? undefined : ({ ...part, args } as Expr);
  };
  const timeIn = (arg: Expr, steadiness: Steadiness | undefined, known: number): Expr | undefined => {
    if (steadiness?.time !== arg) return undefined;
    const time = arg.kind === 'cast' && arg.args[0].type === 'LONG' ? arg.args[0] : arg;
    // Calls found inside the time are part of it.
    calls.splice(known, Infinity, { ...steadiness, time });
    return time === arg ? column(time.type, 0) : ({ ...arg, args: [column(time.type, 0)] } as Expr);
  };
  const ofTime = rewrite(expr);
  if (!ofTime || new Set(calls.map(({ time }) => fingerprint(time))).size !== 1) return undefined;
  const [{ time }] = calls;
  // A computed time could fail on a row for which no branch needs it.
  return (hasChoice && time.kind !== 'column') || !isDeterministic(time, functions)
    ? undefined
    : { time, ofTime, calls };
}

/**
 * Runs such an expression once for each span of time, such as an hour, and gives ids into the results. `timeOf` and
 * `ofTime` are its two parts, compiled.
 */
export function perSpan(
  calls: readonly Steadiness[],
  { timeOf, ofTime, perRow }: Record<'timeOf' | 'ofTime' | 'perRow', Evaluator>,
  parent: Arena,
): Evaluator {
  const nextArena = successiveArenas(parent);
  let table: Table | undefined;
  /** The rows since the last table. They have to pay for the next. */
  let rows = 0;
  return (batch) => {
    const { length, arena } = batch;
    const times = flatten(timeOf(batch), arena) as Flat;
    rows += length;
    const known = table && lookUp(table, times, arena);
    if (known) return known;

    const [from, to] = [true, false].map((isReversed) =>
      arena.kernels.greatestLong(times.values, times.valid, length, isReversed),
    );
    const layout = layOut(calls, from, to, Math.min(rows / 2, MOST_SPANS));
    if (!layout) return perRow(batch);
    rows = 0;
    table = tabulate(layout, times, batch);
    return (table && lookUp(table, times, arena)) ?? perRow(batch);
  };

  function tabulate(layout: Layout, { type, valid }: Flat, batch: Batch): Table | undefined {
    const { start, extent, span, period } = layout;
    const count = period || extent / span;
    const lasting = nextArena(batch);
    const hasNull = valid !== 0;
    const starts = Array.from({ length: count }, (_, index): Value => start + index * span);
    const times = writeValues(type, hasNull ? [...starts, null] : starts, lasting);
    const dictionary = derive(() => ofTime(Batch.over([times], 0, times.length, lasting)), MANY_BATCHES, lasting);
    return dictionary && { ...layout, hasNull, dictionary };
  }
}

/** At most `most` spans that cover the times from one instant to another, and some more for the next batches. */
function layOut(calls: readonly Steadiness[], from: number, to: number, most: number): Layout | undefined {
  if (!(-REACH <= from && from <= to && to < REACH)) return undefined;
  const spanWithin = (first: number, last: number): number =>
    calls.map((call) => call.spanWithin(first, last)).reduce(greatestDivisor);
  const rough = spanWithin(from, from);
  const period = Math.max(...calls.map((call) => call.period ?? Infinity)) / rough;
  if (period <= most) return { start: -REACH, extent: 2 * REACH, span: rough, period };
  if ((to - from) / rough > most) return undefined;

  const margin = (to - from) / 16 + Math.min(most / 8, 128) * rough;
  // Spans may be shorter before some origin, at which the times start.
  const first = spanWithin(from - margin, from) === rough ? from - margin : from;
  const last = to + margin;
  const span = spanWithin(first, last);
  const start = Math.floor(first / span) * span;
  const count = Math.floor((last - start) / span) + 1;
  return count <= most ? { start, extent: count * span, span, period: 0 } : undefined;
}

/** Undefined if the table lacks a time. */
function lookUp(table: Table, { values, valid, length }: Flat, arena: Arena): Vector | undefined {
  const { start, extent, span, period, hasNull, dictionary } = table;
  if (valid && !hasNull) return undefined;
  const withNullsAs = (filler: BigInt64Array | Int32Array, others: number): number => {
    if (!valid) return others;
    const out = arena.allocate(length * filler.BYTES_PER_ELEMENT);
    arena.kernels.blend(filler.BYTES_PER_ELEMENT, valid, others, 1, arena.copyOf(filler), 0, length, out);
    return out;
  };
  const times = withNullsAs(new BigInt64Array(2).fill(BigInt(start)), values);
  const ids = arena.allocate(length * 4);
  if (!arena.kernels.spanIds(times, length, BigInt(start), BigInt(extent), span, period, ids)) return undefined;
  return codedOf(idsAt(withNullsAs(new Int32Array(4).fill(dictionary.entries.length - 1), ids), length), dictionary);
}
