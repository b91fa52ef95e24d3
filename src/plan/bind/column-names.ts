import { formatterFor } from '../../base/convert.ts';
import { elementType, type Scalar } from '../../base/types.ts';
import type { Expr, Literal } from '../../expr/expression.ts';
import { canonicalName } from '../../functions/registry.ts';
import { findCalls, readsNoColumn, type CallSyntax, type SelectItem, type Syntax } from '../../sql/syntax.ts';
import { aggregateCalled, type Aggregates } from './aggregates.ts';
import type { ExpressionContext } from './context.ts';
import type { Source } from './source.ts';

/** Pinot's spellings of the calls that SQL writes as operators. Other names lose their capitals and underscores. */
const OPERATOR_NAMES = new Map([
  ['+', 'plus'],
  ['-', 'minus'],
  ['*', 'times'],
  ['/', 'divide'],
  ['%', 'mod'],
  ['||', 'concat'],
  ['unary -', 'negate'],
  ['=', 'equals'],
  ['<>', 'not_equals'],
  ['<', 'less_than'],
  ['<=', 'less_than_or_equal'],
  ['>', 'greater_than'],
  ['>=', 'greater_than_or_equal'],
  ['ceiling', 'ceil'],
  ['notin', 'not_in'],
  ['isnull', 'is_null'],
  ['isnotnull', 'is_not_null'],
  ['regexplike', 'regexp_like'],
]);

const CAST_TYPE_NAMES = new Map([
  ['INT', 'INTEGER'],
  ['BIGINT', 'LONG'],
  ['VARCHAR', 'STRING'],
  ['BIG_DECIMAL', 'DECIMAL'],
  ['VARBINARY', 'BYTES'],
]);

/** Names the columns of a result as each of Pinot's engines does. `boundAs` tells which parts became constants. */
export function nameColumns(
  items: readonly SelectItem[],
  source: Source,
  boundAs: (part: Syntax) => Expr | undefined,
  aggregates: Aggregates,
  { dialect, functions }: ExpressionContext,
): string[] {
  const isAllConstant = items.every(({ value }) => boundAs(value)?.kind === 'literal' && readsNoColumn(value));
  return items.map(({ value, alias }, position) => {
    if (alias !== undefined) return alias;
    if (dialect.isMultistage) return value.kind === 'name' ? value.parts[value.parts.length - 1] : `EXPR$${position}`;
    if (findCalls([value], ({ query, over }) => !!(query ?? over)).length > 0) return `EXPR$${position}`;
    if (value.kind === 'call' && aggregates.calls.has(value)) return spellAggregate(value);
    return isAllConstant && boundAs(value)?.type !== 'STRING' ? spell(value).slice(1, -1) : spell(value);
  });

  function spell(syntax: Syntax): string {
    if (syntax.kind === 'name') return source.candidates(syntax)[0]?.name ?? syntax.parts.join('.');
    if (syntax.kind === 'star') return '*';
    if (syntax.kind === 'constant' && syntax.type === 'timestamp') return `'${syntax.text}'`;
    const bound = boundAs(syntax);
    if (syntax.kind === 'constant' || (bound?.kind === 'literal' && readsNoColumn(syntax))) {
      return `'${spellLiteral(bound as Literal)}'`;
    }
    const texts = syntax.args.map(spell);
    const name = calleeOf(syntax);
    if (name === 'cast') texts[1] = texts[1].replace(/\w+/, (type) => CAST_TYPE_NAMES.get(type) ?? type);
    const text = `${name}(${texts.join(',')})`;
    return syntax.filter ? `filter(${text},${spell(syntax.filter)})` : text;
  }

  function calleeOf(call: CallSyntax): string {
    const name = canonicalName(call.isDistinct ? aggregateCalled(call, functions).names[0] : call.name);
    return OPERATOR_NAMES.get(name) ?? name;
  }

  function spellAggregate(call: CallSyntax): string {
    const written = { name: calleeOf(call), texts: call.args.map(spell), args: aggregates.calls.get(call)!.args };
    const text =
      aggregateCalled(call, functions).label?.(written, dialect) ?? `${written.name}(${written.texts.join(',')})`;
    return call.filter ? `${text} FILTER(WHERE ${spellFilter(call.filter)})` : text;
  }

  function spellFilter(syntax: Syntax): string {
    if (syntax.kind !== 'call') return `${spell(syntax)} = 'true'`;
    const { name, args } = syntax;
    if (name === 'and' || name === 'or') return `(${args.map(spellFilter).join(` ${name.toUpperCase()} `)})`;
    if (name === 'not') return `(NOT ${spellFilter(args[0])})`;
    if (name === 'is_true') return spellFilter(args[0]);
    const [subject, ...values] = args.map(spell);
    const words = name.replaceAll('_', ' ').toUpperCase();
    if (name === 'in' || name === 'not_in') return `${subject} ${words} (${values.join(',')})`;
    if (name === 'is_null' || name === 'is_not_null') return `${subject} ${words}`;
    if (name === 'between') return `${subject} BETWEEN ${values.join(' AND ')}`;
    if (/^[<=>]+$/.test(name)) return `${subject} ${name.replace('<>', '!=')} ${values[0]}`;
    if (name === 'like') return `regexp_like(${subject},'${likeAsRegexp(values[0].slice(1, -1))}','i')`;
    return /like$/i.test(name) ? spell(syntax) : `${spell(syntax)} = 'true'`;
  }
}

function likeAsRegexp(pattern: string): string {
  const escaped = pattern.replace(/[$^.{}[\]()*+?|<>&/-]/g, '\\$&');
  const open = `^${escaped}$`.replace(/^\^%+/, '').replace(/(^|%+)\$$/, '');
  return open.replaceAll('_', '.').replaceAll('%', '.*');
}

function spellLiteral({ type, value }: Literal): string {
  // Pinot holds a constant time as its millis.
  const format = type === 'TIMESTAMP' ? String : formatterFor(elementType(type));
  if (value === null) return 'null';
  return Array.isArray(value) ? `[${value.map((item: Scalar) => format(item)).join(', ')}]` : format(value as Scalar);
}
