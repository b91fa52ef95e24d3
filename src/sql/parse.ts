import { Cursor } from './cursor.ts';
import { LEVELS_PER_SELECT } from './limits.ts';
import { parseExpression } from './parse-expression.ts';
import { errorAt, notSupported } from './place.ts';
import type { FromItem, OrderItem, Query, Select, Statement, Syntax } from './syntax.ts';

type Option = Statement['options'][number];

const JOIN_WORDS = [',', 'join', 'inner', 'left', 'right', 'full', 'cross', 'natural', 'asof'];
const SET_OPERATORS = ['union', 'intersect', 'except', 'minus'];
const WRITING_STATEMENTS = ['insert', 'update', 'delete', 'merge', 'create', 'alter', 'drop', 'truncate'];

export function parseStatement(sql: string): Statement {
  const cursor = new Cursor(sql);
  const options: Option[] = [];
  parseSetStatements(cursor, options);
  const isExplain = parseExplain(cursor);
  if (WRITING_STATEMENTS.includes(cursor.peek().key)) {
    const message =
      'SQL only reads tables, as in Pinot. Make and fill a table by loading a file, or through the REST API.';
    throw errorAt(cursor.peek(), 'NOT_SUPPORTED', message);
  }
  const query = parseQuery(cursor);
  while (cursor.take('option', '(')) {
    for (const option of cursor.list(() => parseOption(cursor))) options.push(option);
    cursor.expect(')');
  }
  const isEnded = cursor.at(';');
  if (isEnded) parseSetStatements(cursor, options);
  if (cursor.peek().kind !== 'end')
    throw cursor.expected('the end of the query', isEnded ? 'Run one query at a time.' : '');
  return { options, isExplain, query };
}

function parseSetStatements(cursor: Cursor, options: Option[]): void {
  for (;;) {
    if (cursor.take('set')) {
      options.push(parseOption(cursor));
      if (cursor.peek().kind !== 'end') cursor.expect(';');
    } else if (!cursor.take(';')) return;
  }
}

function parseOption(cursor: Cursor): Option {
  let name = cursor.peek().kind === 'string' ? cursor.next().text : cursor.name('the name of an option');
  while (cursor.take('.')) name += `.${cursor.next().text}`;
  cursor.expect('=');
  const sign = cursor.takeOneOf('-') ?? '';
  if (['symbol', 'end'].includes(cursor.peek().kind)) throw cursor.expected('the value of the option');
  return [name, sign + cursor.next().text];
}

/** Calcite's words for the level of detail are read and ignored: there is one form of EXPLAIN. */
function parseExplain(cursor: Cursor): boolean {
  if (!cursor.take('explain')) return false;
  cursor.take('implementation');
  if (cursor.take('plan')) {
    while (cursor.takeOneOf('including', 'excluding', 'all', 'attributes', 'with', 'without', 'implementation'));
    cursor.expect('for');
  }
  return true;
}

function parseQuery(cursor: Cursor): Query {
  return cursor.nested(LEVELS_PER_SELECT, () => {
    if (cursor.at('with') || cursor.at('values')) throw notSupported(cursor.peek(), cursor.peek().key.toUpperCase());
    if (cursor.take('(')) {
      const inner = parseQuery(cursor);
      cursor.expect(')');
      refuseSetOperation(cursor);
      if (cursor.at('order') || cursor.at('limit'))
        throw notSupported(cursor.peek(), 'ORDER BY or LIMIT after parentheses');
      return inner;
    }
    const body = parseSelect(cursor);
    refuseSetOperation(cursor);
    const orderBy = parseByClause(cursor, 'order', () => parseOrderItem(cursor)) ?? [];
    return { body, orderBy, ...parseLimits(cursor) };
  });
}

function refuseSetOperation(cursor: Cursor): void {
  if (SET_OPERATORS.includes(cursor.peek().key)) throw notSupported(cursor.peek(), cursor.peek().key.toUpperCase());
}

function parseSelect(cursor: Cursor): Select {
  cursor.expect('select');
  const isDistinct = cursor.takeOneOf('distinct', 'all') === 'distinct';
  if (cursor.at('top') && cursor.peek(1).kind === 'number')
    throw cursor.expected('a column', 'For TOP, end the query with LIMIT.');
  const items = cursor.list(() => ({ value: parseExpression(cursor), alias: cursor.alias() }));
  const from = cursor.take('from') ? parseFrom(cursor) : undefined;
  const where = cursor.take('where') ? parseExpression(cursor) : undefined;
  const groupBy = parseByClause(cursor, 'group', () => parseGroupItem(cursor))?.flat();
  const having = cursor.take('having') ? parseExpression(cursor) : undefined;
  if (cursor.at('window') || cursor.at('qualify')) throw notSupported(cursor.peek(), 'window functions');
  return { kind: 'select', isDistinct, items, from, where, groupBy, having };
}

function parseByClause<T>(cursor: Cursor, keyword: string, item: () => T): T[] | undefined {
  if (!cursor.take(keyword)) return undefined;
  cursor.expect('by');
  return cursor.list(item);
}

function parseFrom(cursor: Cursor): FromItem {
  const item = parseFromItem(cursor);
  if (JOIN_WORDS.includes(cursor.peek().key)) throw notSupported(cursor.peek(), 'joins');
  return item;
}

function parseFromItem(cursor: Cursor): FromItem {
  const first = cursor.peek();
  if (cursor.at('unnest', '(') || cursor.at('lateral')) throw notSupported(first, first.key.toUpperCase());
  if (cursor.take('(')) {
    const isQuery = ['select', 'with', 'values', '('].includes(cursor.peek().key);
    if (!isQuery) throw notSupported(first, 'joins or tables in parentheses');
    const query = parseQuery(cursor);
    cursor.expect(')');
    const alias = cursor.alias();
    if (cursor.at('('))
      throw notSupported(cursor.peek(), 'column names after an alias', 'Name them inside the subquery.');
    return { kind: 'subquery', query, alias };
  }
  const parts = [cursor.name('a table name')];
  while (cursor.take('.')) parts.push(cursor.name('a table name'));
  if (cursor.at('-')) throw cursor.expected('the next clause', 'Put a name with a dash in double quotes.');
  return { kind: 'table', parts, ...cursor.spanFrom(first), alias: cursor.alias() };
}

function parseGroupItem(cursor: Cursor): Syntax[] {
  if (cursor.at('rollup', '(') || cursor.at('cube', '(') || cursor.at('grouping', 'sets') || cursor.at('all')) {
    throw notSupported(cursor.peek(), 'GROUP BY ALL, ROLLUP, CUBE or GROUPING SETS');
  }
  return cursor.take('(', ')') ? [] : [parseExpression(cursor)];
}

function parseOrderItem(cursor: Cursor): OrderItem {
  const value = parseExpression(cursor);
  const descending = cursor.takeOneOf('asc', 'desc') === 'desc';
  if (!cursor.take('nulls')) return { value, descending };
  const place = cursor.takeOneOf('first', 'last');
  if (!place) throw cursor.expected('FIRST or LAST');
  return { value, descending, nullsFirst: place === 'first' };
}

function parseLimits(cursor: Cursor): Pick<Query, 'offset' | 'limit'> {
  let offset: number | undefined;
  let limit: number | undefined;
  for (;;) {
    if (limit === undefined && cursor.take('limit')) {
      limit = cursor.take('all') ? Infinity : parseCount(cursor);
      if (offset === undefined && limit !== Infinity && cursor.take(',')) [offset, limit] = [limit, parseCount(cursor)];
    } else if (offset === undefined && cursor.take('offset')) {
      offset = parseCount(cursor);
      cursor.takeOneOf('row', 'rows');
    } else if (limit === undefined && cursor.take('fetch')) {
      if (!cursor.takeOneOf('first', 'next')) throw cursor.expected('FIRST or NEXT');
      limit = cursor.peek().kind === 'number' ? parseCount(cursor) : 1;
      if (!cursor.takeOneOf('row', 'rows')) throw cursor.expected('ROWS');
      cursor.expect('only');
    } else return { offset: offset ?? 0, limit };
  }
}

function parseCount(cursor: Cursor): number {
  const { kind, text } = cursor.peek();
  if (kind !== 'number' || !/^\d+$/.test(text)) throw cursor.expected('a whole number of rows');
  return Math.min(Number(cursor.next().text), Number.MAX_SAFE_INTEGER);
}
