import type { Cursor } from './cursor.ts';
import { errorAt, notSupported } from './place.ts';
import type { BoundSpec, FrameSpec, OrderItem, Syntax, WindowSpec } from './syntax.ts';

const SPEC_WORDS = ['partition', 'order', 'rows', 'range', 'groups', ')'];

/** What follows OVER, or AS in a WINDOW clause. */
export function parseWindow(cursor: Cursor, expression: () => Syntax): WindowSpec {
  const first = cursor.peek();
  if (!cursor.take('(')) {
    return { base: cursor.name('( or the name of a window'), partitionBy: [], orderBy: [], ...cursor.spanFrom(first) };
  }
  const base = SPEC_WORDS.includes(cursor.peek().key) ? undefined : cursor.name('PARTITION BY or ORDER BY');
  const partitionBy = cursor.byClause('partition', expression) ?? [];
  const orderBy = parseOrderBy(cursor, expression);
  const frame = parseFrame(cursor, expression);
  cursor.expect(')');
  return { base, partitionBy, orderBy, frame, ...cursor.spanFrom(first) };
}

export function parseOrderBy(cursor: Cursor, expression: () => Syntax): OrderItem[] {
  return cursor.byClause('order', () => parseOrderItem(cursor, expression())) ?? [];
}

function parseOrderItem(cursor: Cursor, value: Syntax): OrderItem {
  const descending = cursor.takeOneOf('asc', 'desc') === 'desc';
  if (!cursor.take('nulls')) return { value, descending };
  const place = cursor.takeOneOf('first', 'last');
  if (!place) throw cursor.expected('FIRST or LAST');
  return { value, descending, nullsFirst: place === 'first' };
}

function parseFrame(cursor: Cursor, expression: () => Syntax): FrameSpec | undefined {
  const first = cursor.peek();
  if (cursor.at('groups')) throw notSupported(first, 'GROUPS frames', 'Use ROWS or RANGE.');
  const unit = cursor.takeOneOf('rows', 'range') as FrameSpec['unit'] | undefined;
  if (!unit) return undefined;
  const hasEnd = cursor.take('between');
  const from = parseBound(cursor, expression);
  if (hasEnd) cursor.expect('and');
  const to: BoundSpec = hasEnd ? parseBound(cursor, expression) : { side: 0 };
  const span = cursor.spanFrom(first);
  if (from.side > to.side || (from.side > 0 && !from.distance) || (to.side < 0 && !to.distance)) {
    throw errorAt(span, 'SQL_VALIDATION', 'This frame ends before it starts. Write the earlier bound first.');
  }
  if (!cursor.take('exclude', 'no', 'others') && cursor.at('exclude')) throw notSupported(cursor.peek(), 'EXCLUDE');
  return { unit, from, to, ...span };
}

function parseBound(cursor: Cursor, expression: () => Syntax): BoundSpec {
  if (cursor.take('current', 'row')) return { side: 0 };
  const isInterval = cursor.take('interval');
  const distance = !isInterval && cursor.take('unbounded') ? undefined : expression();
  const unit = isInterval ? cursor.name('a unit such as DAY') : undefined;
  const side = cursor.takeOneOf('preceding', 'following');
  if (!side) throw cursor.expected('PRECEDING or FOLLOWING');
  return { side: side === 'preceding' ? -1 : 1, distance, unit };
}
