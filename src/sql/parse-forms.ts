import type { Cursor } from './cursor.ts';
import { makeCall } from './limits.ts';
import { parseOrderBy, parseWindow } from './parse-window.ts';
import { errorAt } from './place.ts';
import type { Constant, Span, Syntax } from './syntax.ts';

/** How the special forms read the expressions inside them. */
export interface Operands {
  readonly any: () => Syntax;
  /** Stops at IN, as the first operand of POSITION must. */
  readonly beforeIn: () => Syntax;
}

type ArgumentParser = (cursor: Cursor, operands: Operands) => Syntax[];

/** Calls whose arguments have keywords between them. Each gives them in the order of Pinot's function. */
const SPECIAL_ARGUMENTS = new Map<string, ArgumentParser>([
  ['cast', parseCastArguments],
  ['extract', parseExtractArguments],
  ['trim', parseTrimArguments],
  ['substring', parseSubstringArguments],
  ['position', parsePositionArguments],
  ['timestampadd', parseUnitThenArguments],
  ['timestampdiff', parseUnitThenArguments],
]);

export function constant(type: Constant['type'], text: string, { start, end }: Span): Constant {
  return { kind: 'constant', type, text, start, end };
}

export function parseCall(cursor: Cursor, operands: Operands): Syntax {
  const name = cursor.next();
  cursor.expect('(');
  const isDistinct = cursor.takeOneOf('distinct', 'all') === 'distinct';
  const args = cursor.at(')') ? [] : (SPECIAL_ARGUMENTS.get(name.key)?.(cursor, operands) ?? cursor.list(operands.any));
  let order = cursor.at('order') ? parseOrderBy(cursor, operands.any) : undefined;
  cursor.expect(')');
  if (!order && cursor.take('within', 'group')) order = cursor.inParentheses(() => parseOrderBy(cursor, operands.any));
  let filter: Syntax | undefined;
  if (cursor.take('filter', '(')) {
    cursor.expect('where');
    filter = operands.any();
    cursor.expect(')');
  }
  const ignoresNulls = cursor.take('ignore', 'nulls');
  const treatsNulls = ignoresNulls || cursor.take('respect', 'nulls');
  if (treatsNulls && !cursor.at('over')) throw cursor.expected('OVER');
  const over = cursor.take('over') ? parseWindow(cursor, operands.any) : undefined;
  return makeCall(name.text, args, cursor.spanFrom(name), { isDistinct, filter, order, over, ignoresNulls });
}

export function parseCase(cursor: Cursor, operands: Operands): Syntax {
  const first = cursor.next();
  const subject = cursor.at('when') ? undefined : operands.any();
  const args: Syntax[] = [];
  cursor.expect('when');
  do {
    const values = subject ? cursor.list(operands.any) : [operands.any()];
    args.push(
      subject
        ? makeCall(values.length > 1 ? 'in' : '=', [cursor.repeated(subject), ...values], cursor.spanFrom(values[0]))
        : values[0],
    );
    cursor.expect('then');
    args.push(operands.any());
  } while (cursor.take('when'));
  args.push(cursor.take('else') ? operands.any() : constant('null', 'null', cursor.peek()));
  cursor.expect('end');
  return makeCall('case', args, cursor.spanFrom(first));
}

/** A type as the text that `cast` takes: `INT`, `VARCHAR(10)`, `DECIMAL(10,2)`, `INT_ARRAY`. */
export function parseTypeName(cursor: Cursor): Constant {
  const first = cursor.peek();
  let text = cursor.name('a type').toUpperCase();
  cursor.takeOneOf('precision', 'varying');
  if (cursor.take('(')) {
    const sizes = cursor.list(() => {
      if (cursor.peek().kind !== 'number') throw cursor.expected('a number');
      return cursor.next().text;
    });
    cursor.expect(')');
    text += `(${sizes.join(',')})`;
  }
  if (cursor.take('array')) text += '_ARRAY';
  return constant('string', text, cursor.spanFrom(first));
}

/** Reads `INTERVAL '3' DAY` as the unit and amount of a timestampAdd. */
export function parseInterval(cursor: Cursor, sign: string): Syntax[] {
  cursor.expect('interval');
  const amount = cursor.next();
  if (!/^-?\d+$/.test(amount.text) || cursor.peek().kind !== 'word') {
    throw errorAt(amount, 'SQL_PARSE', "Write an interval as a whole number and one unit: INTERVAL '3' DAY.");
  }
  const signed = sign === '-' ? -BigInt(amount.text) : BigInt(amount.text);
  return [parseUnit(cursor), constant('number', String(signed), amount)];
}

function parseUnit(cursor: Cursor): Constant {
  const token = cursor.peek();
  if (token.kind !== 'word' && token.kind !== 'string') throw cursor.expected('a unit such as DAY');
  return constant('string', token.kind === 'word' ? cursor.next().text.toUpperCase() : cursor.next().text, token);
}

function parseCastArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const value = operands.any();
  cursor.expect('as');
  return [value, parseTypeName(cursor)];
}

function parseExtractArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const unit = parseUnit(cursor);
  if (!cursor.take(',')) cursor.expect('from');
  return [unit, operands.any()];
}

function parseUnitThenArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const unit = parseUnit(cursor);
  cursor.expect(',');
  return [unit, ...cursor.list(operands.any)];
}

function parseTrimArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const first = cursor.peek();
  const side = cursor.peek(1).key === ')' ? undefined : cursor.takeOneOf('both', 'leading', 'trailing');
  const [ends, space] = [constant('string', (side ?? 'both').toUpperCase(), first), constant('string', ' ', first)];
  if (cursor.take('from')) return [ends, space, operands.any()];
  const args = cursor.list(operands.any);
  if (args.length > 1) return args;
  return cursor.take('from') ? [ends, args[0], operands.any()] : [ends, space, args[0]];
}

function parseSubstringArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const args = cursor.list(operands.any);
  if (cursor.take('from')) args.push(operands.any());
  if (args.length === 2 && cursor.take('for')) args.push(operands.any());
  return args;
}

function parsePositionArguments(cursor: Cursor, operands: Operands): Syntax[] {
  const args = [operands.beforeIn()];
  if (!cursor.take(',')) cursor.expect('in');
  args.push(operands.any());
  if (cursor.takeOneOf('from', ',')) args.push(operands.any());
  return args;
}
