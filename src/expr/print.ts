import { formatterFor } from '../base/convert.ts';
import { elementType, isArrayType, type Scalar, type SqlType, type Value } from '../base/types.ts';
import type { Aggregation } from './aggregation.ts';
import type { Expr, LikePart } from './expression.ts';

const MAX_LISTED_VALUES = 20;
const INFIX_KINDS: ReadonlySet<Expr['kind']> = new Set([
  'arithmetic',
  'compare',
  'in',
  'like',
  'isNull',
  'not',
  'and',
  'or',
]);

/** An expression as SQL-like text for people. Long lists are cut short. */
export function printExpr(expr: Expr, columnNames: readonly string[]): string {
  const print = (operand: Expr): string => printExpr(operand, columnNames);
  const nested = (operand: Expr): string => printOperand(operand, columnNames);
  switch (expr.kind) {
    case 'column':
      return columnNames[expr.index] ?? `$${expr.index}`;
    case 'literal':
      return printValue(expr.value, expr.type);
    case 'cast':
      return `CAST(${print(expr.args[0])} AS ${expr.type})`;
    case 'arithmetic':
    case 'compare':
      return expr.args.map(nested).join(` ${expr.operator} `);
    case 'bucket':
      return `bucket(${print(expr.args[0])}, ${expr.width}${expr.origin === 0n ? '' : `, ${expr.origin}`})`;
    case 'in':
      return `${nested(expr.args[0])} IN (${printList(expr.values, expr.args[0].type)})`;
    case 'like':
      return `${nested(expr.args[0])} LIKE ${printValue(expr.pattern.map(printLikePart).join(''), 'STRING')}`;
    case 'isNull':
      return `${nested(expr.args[0])} IS NULL`;
    case 'not': {
      const [operand] = expr.args;
      return operand.kind === 'isNull' ? `${nested(operand.args[0])} IS NOT NULL` : `NOT ${nested(operand)}`;
    }
    case 'and':
    case 'or':
      return expr.args
        .map((operand) => (operand.kind === 'and' || operand.kind === 'or' ? nested(operand) : print(operand)))
        .join(` ${expr.kind.toUpperCase()} `);
    case 'case': {
      const last = expr.args.length - 1;
      const words = expr.args.map((operand, i) => `${i === last ? 'ELSE' : i % 2 ? 'THEN' : 'WHEN'} ${print(operand)}`);
      return `CASE ${words.join(' ')} END`;
    }
    case 'anyElement':
      return `any(${print(expr.args[0])}: ${printExpr(expr.predicate, ['element'])})`;
    case 'call':
      return `${expr.name}(${expr.args.map(print).join(', ')})`;
  }
}

/** In parentheses, if it has an operator. */
export function printOperand(expr: Expr, columnNames: readonly string[]): string {
  const text = printExpr(expr, columnNames);
  return INFIX_KINDS.has(expr.kind) ? `(${text})` : text;
}

export function printAggregation(aggregation: Aggregation, columnNames: readonly string[]): string {
  const args = aggregation.args.map((operand) => printExpr(operand, columnNames));
  if (aggregation.kind === 'elements') return printAggregation(aggregation.each, [`each of ${args[0]}`]);
  if (aggregation.kind === 'percentile') args.push(String(aggregation.percent), aggregation.rule);
  if (aggregation.kind === 'valueAt') args[1] = `${aggregation.extreme} ${args[1]}`;
  if ('isSample' in aggregation && aggregation.isSample) args.push('sample');
  if (aggregation.kind !== 'reduce') return `${aggregation.kind}(${args.join(', ') || '*'})`;
  const parameters = aggregation.parameters.map((value) => printValue(value, 'UNKNOWN'));
  return `${aggregation.name}(${[...args, ...parameters].join(', ')})`;
}

function printValue(value: Value, type: SqlType): string {
  if (value === null) return 'NULL';
  if (isArrayType(type)) return `ARRAY[${printList(value as readonly Scalar[], elementType(type))}]`;
  const text = formatterFor(type)(value as Scalar);
  if (type === 'BYTES') return `X'${text}'`;
  if (type === 'TIMESTAMP') return `TIMESTAMP '${text}'`;
  if (type === 'BOOLEAN') return text.toUpperCase();
  return typeof value === 'string' && type !== 'BIG_DECIMAL' ? `'${text.replaceAll("'", "''")}'` : text;
}

function printList(values: readonly Value[], type: SqlType): string {
  const shown = values.slice(0, MAX_LISTED_VALUES).map((value) => printValue(value, type));
  if (values.length > shown.length) shown.push(`… ${values.length - shown.length} more`);
  return shown.join(', ');
}

function printLikePart(part: LikePart): string {
  return part === 'any' ? '%' : part === 'one' ? '_' : part.text.replace(/[%_\\]/g, '\\$&');
}
