import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TastevinError } from '../../src/base/errors.ts';
import { parseStatement } from '../../src/sql/parse.ts';

function tree(node) {
  if (node.kind === 'call') return `(${[node.name, ...node.args.map(tree)].join(' ')})`;
  return node.kind === 'name' ? node.parts.join('.') : (node.text ?? '*');
}

test.each([
  ['a + b * c - d', '(- (+ a (* b c)) d)'],
  ['a OR b AND NOT c = d OR e', '(or a (and b (not (= c d))) e)'],
  ['a BETWEEN 1 AND 2 AND b NOT LIKE c', '(and (between a 1 2) (not (like b c)))'],
  ['a = b IS NOT NULL', '(is_not_null (= a b))'],
  ['a NOT IN (1, -2)', '(not_in a 1 -2)'],
  ['-t.a::INT * 2', '(* (unary - (cast t.a INT)) 2)'],
  ['CASE a WHEN 1 THEN b END', '(case (= a 1) b null)'],
  ["TRIM(LEADING 'x' FROM a)", '(TRIM LEADING x a)'],
  ["POSITION('x' IN a)", '(POSITION x a)'],
  ["a - INTERVAL '3' day", '(timestampAdd DAY -3 a)'],
  ['((SELECT 1) + 1) * ((SELECT 1) UNION SELECT 2)', '(* (+ (select) 1) (select))'],
  ['a > ALL (SELECT 1)', '(not (<= a))'],
  ['date + timestamp + left(value, 1)', '(+ (+ date timestamp) (left value 1))'],
])('reads %s', (sql, expected) => {
  expect(tree(parseStatement(`SELECT ${sql}`).query.body.items[0].value)).toBe(expected);
});

test.each(['LIMIT 5 OFFSET 2', 'LIMIT 2, 5', 'OFFSET 2 ROWS FETCH FIRST 5 ROWS ONLY'])('reads %s', (clause) => {
  expect(parseStatement(`SELECT a FROM t ${clause};`).query).toMatchObject({ offset: 2, limit: 5 });
});

test('reads options before and after the query', () => {
  expect(parseStatement("SET a = 1; EXPLAIN SELECT 1 OPTION(b='x'); SET c.d = true")).toMatchObject({
    isExplain: true,
    options: Object.entries({ a: '1', b: 'x', 'c.d': 'true' }),
  });
});

test.each([
  ['', 'SQL_PARSE', 'Expected SELECT, but the query ends here'],
  ['SELECT a, FROM t', 'SQL_PARSE', 'Expected an expression, but found FROM'],
  ['SELECT order FROM t', 'SQL_PARSE', 'double quotes: "order"'],
  ['SELECT 1; SELECT 2', 'SQL_PARSE', 'one query at a time'],
  ['SELECT a FROM t LIMIT -1', 'SQL_PARSE', 'whole number'],
  ['SELECT * FROM a JOIN b', 'SQL_PARSE', 'write CROSS JOIN'],
  ['SELECT 1 LIMIT 1 UNION SELECT 2', 'SQL_PARSE', 'in parentheses'],
  ['SELECT sum(a) OVER (ROWS 1 FOLLOWING) FROM t', 'SQL_VALIDATION', 'ends before it starts'],
  ['SELECT sum(a) OVER (ORDER BY a GROUPS 1 PRECEDING) FROM t', 'NOT_SUPPORTED', 'GROUPS'],
  ['WITH RECURSIVE a AS (SELECT 1) SELECT 1', 'NOT_SUPPORTED', 'RECURSIVE'],
  ['DROP TABLE t', 'NOT_SUPPORTED', 'only reads'],
])('refuses "%s"', (sql, code, words) => {
  expect(() => parseStatement(sql)).toThrow(expect.objectContaining({ code, message: expect.stringContaining(words) }));
});

test('any run of tokens is parsed, or refused with a place inside the text', () => {
  const words = `SELECT FROM WHERE GROUP ORDER BY AS CASE WHEN THEN END CAST TRIM INTERVAL NOT IN IS BETWEEN AND FILTER
    JOIN ON UNION WITH VALUES OVER ROWS EXISTS LIMIT ARRAY SET ( ) [ ] , . * - :: = ; a 'b' "c" 1`.split(/\s+/);
  const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 8 }), (tokens) => {
    const sql = `SELECT ${tokens.join(' ')}`;
    try {
      parseStatement(sql);
    } catch (error) {
      expect(error).toBeInstanceOf(TastevinError);
      expect(error.place.end).toBeLessThanOrEqual(sql.length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
