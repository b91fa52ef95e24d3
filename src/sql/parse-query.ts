import type { Cursor } from './cursor.ts';
import { checkNesting, LEVELS_PER_SELECT } from './limits.ts';
import { parseExpression } from './parse-expression.ts';
import { parseColumnNames, parseFrom } from './parse-from.ts';
import { cellsOf } from './parse-rows.ts';
import { parseOrderBy, parseWindow } from './parse-window.ts';
import { errorAt, notSupported } from './place.ts';
import type { Query, Select, SetOperation, Subquery, Syntax, WindowSpec } from './syntax.ts';

export function parseQuery(cursor: Cursor): Query {
  return cursor.nested(LEVELS_PER_SELECT, () => {
    const first = cursor.peek();
    if (cursor.at('with', 'recursive')) throw notSupported(cursor.peek(1), 'WITH RECURSIVE', 'Nor does Pinot.');
    const definitions = cursor.take('with') ? cursor.list(() => parseDefinition(cursor)) : [];
    const intersection = (): Query => parseSetChain(cursor, ['intersect'], () => parseTerm(cursor));
    const { body } = parseSetChain(cursor, ['union', 'except', 'minus'], intersection);
    const orderBy = parseOrderBy(cursor, () => parseExpression(cursor));
    const limits = parseLimits(cursor);
    if (['union', 'intersect', 'except', 'minus'].includes(cursor.peek().key)) {
      throw cursor.expected('the end of the query', 'Put a SELECT with its own ORDER BY or LIMIT in parentheses.');
    }
    const isBare = definitions.length + orderBy.length + limits.offset === 0 && limits.limit === undefined;
    if (isBare && body.kind === 'query') return body;
    return { kind: 'query', definitions, body, orderBy, ...limits, ...cursor.spanFrom(first) };
  });
}

function parseDefinition(cursor: Cursor): Subquery {
  const { start, end } = cursor.peek();
  const alias = cursor.name('a name for the subquery');
  const columnNames = parseColumnNames(cursor);
  cursor.expect('as');
  return { kind: 'subquery', alias, columnNames, query: cursor.subquery(), start, end };
}

/** A run of one operator is one node, so that it may be long. */
function parseSetChain(cursor: Cursor, words: readonly string[], operand: () => Query): Query {
  let left = operand();
  for (let depth = 1; words.includes(cursor.peek().key); depth++) {
    const first = cursor.next();
    checkNesting(depth * LEVELS_PER_SELECT, first);
    const operator = first.key.replace('minus', 'except') as SetOperation['operator'];
    const isAll = cursor.takeOneOf('all', 'distinct') === 'all';
    const span = cursor.spanFrom(first);
    const inputs = [left, operand()];
    while (cursor.at(first.key) && (cursor.peek(1).key === 'all') === isAll) {
      cursor.next();
      cursor.takeOneOf('all', 'distinct');
      inputs.push(operand());
    }
    left = { ...left, body: { kind: 'set', operator, isAll, inputs, ...span }, ...cursor.spanFrom(left) };
  }
  return left;
}

function parseTerm(cursor: Cursor): Query {
  const first = cursor.peek();
  let body: Query['body'];
  if (cursor.at('(')) body = cursor.subquery();
  else if (cursor.take('values')) {
    body = { kind: 'values', rows: cursor.list(() => cellsOf(parseExpression(cursor))), ...cursor.spanFrom(first) };
  } else body = parseSelect(cursor);
  return { kind: 'query', definitions: [], body, orderBy: [], offset: 0, ...cursor.spanFrom(first) };
}

function parseSelect(cursor: Cursor): Select {
  cursor.expect('select');
  const isDistinct = cursor.takeOneOf('distinct', 'all') === 'distinct';
  if (cursor.at('top') && cursor.peek(1).kind === 'number')
    throw cursor.expected('a column', 'For TOP, end the query with LIMIT.');
  const clause = (keyword: string): Syntax | undefined => (cursor.take(keyword) ? parseExpression(cursor) : undefined);
  return {
    kind: 'select',
    isDistinct,
    items: cursor.list(() => ({ value: parseExpression(cursor), alias: cursor.alias() })),
    from: cursor.take('from') ? parseFrom(cursor) : undefined,
    where: clause('where'),
    groupBy: cursor.byClause('group', () => parseGroupItem(cursor))?.flat(),
    having: clause('having'),
    windows: cursor.take('window') ? parseNamedWindows(cursor) : undefined,
    qualify: clause('qualify'),
  };
}

function parseNamedWindows(cursor: Cursor): Map<string, WindowSpec> {
  const windows = new Map<string, WindowSpec>();
  do {
    const token = cursor.peek();
    const name = cursor.name('a name for the window').toLowerCase();
    if (windows.has(name)) throw errorAt(token, 'SQL_VALIDATION', `There already is a window named ${token.text}.`);
    cursor.expect('as');
    windows.set(
      name,
      parseWindow(cursor, () => parseExpression(cursor)),
    );
  } while (cursor.take(','));
  return windows;
}

function parseGroupItem(cursor: Cursor): readonly Syntax[] {
  if (cursor.at('rollup', '(') || cursor.at('cube', '(') || cursor.at('grouping', 'sets') || cursor.at('all')) {
    throw notSupported(cursor.peek(), 'GROUP BY ALL, ROLLUP, CUBE or GROUPING SETS');
  }
  return cursor.take('(', ')') ? [] : cellsOf(parseExpression(cursor));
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
