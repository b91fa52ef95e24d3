import { formatHex } from '../../base/hex.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import { caseOf, column, ifNull, literal } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import type { AggregateFunction, AggregateSite } from '../../functions/definition.ts';
import type { FunctionRegistry } from '../../functions/registry.ts';
import { matchSignature } from '../../functions/signature.ts';
import { errorAt } from '../../sql/place.ts';
import type { CallSyntax } from '../../sql/syntax.ts';
import type { ExpressionContext } from './context.ts';
import type { ExpressionBinder } from './expression.ts';

/** Collects the aggregations that a SELECT's aggregate calls come to. Equal ones are computed once. */
export class Aggregates {
  readonly list: Aggregation[] = [];
  private readonly positions = new Map<string, number>();
  /** Each call's arguments, as bound. */
  readonly argsOf = new Map<CallSyntax, readonly Expr[]>();

  /** `rows` binds over the rows before they are grouped. */
  constructor(
    private readonly keyCount: number,
    private readonly rows: ExpressionBinder,
    private readonly context: ExpressionContext,
  ) {}

  /** An expression over the Aggregate node's output. */
  bind(call: CallSyntax): Expr {
    const { dialect, functions } = this.context;
    const definition = aggregateCalled(call, functions);
    const countsRows = definition.names[0] === 'count' && call.args.length === 1 && call.args[0].kind === 'star';
    const given = countsRows ? [] : call.args.map((arg) => this.rows.bind(arg));
    const filter = call.filter && this.rows.bindCondition(call.filter, 'FILTER');
    const { args } = matchSignature(call.name, definition.signatures, given);
    this.argsOf.set(call, args);
    const aggregate = (aggregation: Aggregation): Expr =>
      this.add(filter ? filtered(aggregation, filter) : aggregation);
    const mayBeEmpty = this.keyCount === 0 || filter !== undefined;
    const site: AggregateSite = {
      ...dialect,
      aggregate,
      reduce: (name, type, operands, parameters = []) =>
        aggregate({ kind: 'reduce', name, type, args: operands, parameters }),
      orWhenEmpty: (result, value) =>
        mayBeEmpty && !dialect.isMultistage && !dialect.seesNulls
          ? ifNull(result, literal(result.type, value))
          : result,
    };
    return definition.lower(args, site);
  }

  private add(aggregation: Aggregation): Expr {
    const text = JSON.stringify(aggregation, spellValue);
    if (!this.positions.has(text)) this.positions.set(text, this.list.push(aggregation) - 1);
    return column(aggregation.type, this.keyCount + this.positions.get(text)!);
  }
}

/** The function that an aggregate call means, DISTINCT included. */
export function aggregateCalled(call: CallSyntax, functions: FunctionRegistry): AggregateFunction {
  const plain = functions.aggregate(call.name)!;
  if (!call.isDistinct) return plain;
  if (plain.distinctForm) return functions.aggregate(plain.distinctForm)!;
  throw errorAt(call, 'NOT_SUPPORTED', `${call.name} does not take DISTINCT. Use it on a SELECT DISTINCT in FROM.`);
}

function filtered(aggregation: Aggregation, filter: Expr): Aggregation {
  const [first = literal('BOOLEAN', true), ...rest] = aggregation.args;
  const args = [first, ...rest].map((arg) => caseOf([filter, arg, literal(arg.type, null)]));
  return { ...aggregation, args } as Aggregation;
}

/** JSON has no form for a bigint, and gives one text to NaN, the infinities and null. */
function spellValue(_: string, value: unknown): unknown {
  if (value instanceof Uint8Array) return formatHex(value);
  return typeof value === 'bigint' || typeof value === 'number' ? String(value) : value;
}
