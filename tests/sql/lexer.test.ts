import { expect, test } from 'vitest';
import { tokenize } from '../../src/sql/lexer.ts';

const read = (sql) =>
  tokenize(sql)
    .slice(0, -1)
    .map(({ kind, text }) => `${kind} ${text}`);

test.each([
  ['größe $docId a_1', ['word größe', 'word $docId', 'word a_1']],
  ['1 2.5 .5 4. 1e-3', ['number 1', 'number 2.5', 'number .5', 'number 4.', 'number 1e-3']],
  ['1.5GROUP', ['number 1.5', 'word GROUP']],
  [`'it''s' "a ""b""" ''`, ["string it's", 'quoted a "b"', 'string ']],
  [String.raw`'a\' x'0A' U&'\0061\+01F347'`, ['string a\\', 'bytes 0A', 'string a🍇']],
  ['a<=b||c::d', ['word a', 'symbol <=', 'word b', 'symbol ||', 'word c', 'symbol ::', 'word d']],
  ["\uFEFFa\u00a0-- it's\r/*+ hint */b/**/", ['word a', 'word b']],
  ["'-- /* kept'", ['string -- /* kept']],
])('reads %s', (sql, tokens) => {
  expect(read(sql)).toEqual(tokens);
});

test('keys are in lower case, with one spelling of not-equal', () => {
  expect(tokenize(`SeLeCt != "Select"`).map(({ key }) => key)).toEqual(['select', '<>', '', '']);
});

test.each([
  ["a 'open", 2, 'never closed'],
  ['a /* open', 2, 'never closed'],
  ['`name`', 0, 'double quotes'],
  ['x = ‘a’', 4, 'straight quotes'],
  ['2nd', 0, 'not a number'],
  [String.raw`U&'\zz'`, 0, 'hex digits'],
])('refuses %s', (sql, start, words) => {
  const failure = {
    code: 'SQL_PARSE',
    message: expect.stringContaining(words),
    place: expect.objectContaining({ start }),
  };
  expect(() => tokenize(sql)).toThrow(expect.objectContaining(failure));
});
