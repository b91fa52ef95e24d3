import { afterAll, beforeAll, expect, test } from 'vitest';
import { analyzerFor } from '../../src/functions/search/text/analyzer.ts';
import { openTestDatabase } from '../support/database.ts';
import { quoted } from './support.ts';

let db;
beforeAll(async () => void (db = await openTestDatabase()));
afterAll(() => db.close());

const matches = async (...args) => (await db.query(`SELECT TEXT_MATCH(${args.map(quoted).join()})`)).rows()[0][0];

test.each([
  ["It's an E-mail to bob@mail.org.", "it's||e|mail||bob|mail.org"],
  ['1,000.5 a.1 U.S.A. a_b __ x:y', '1,000.5||1|u.s.a|a_b|x:y'],
  ['ΟΔΟΣ İz 日本のカード ไทย', 'οδοσ|iz|日|本|の|カード|ไทย'],
  ['ok👍🏽🇫🇷', 'ok|👍🏽|🇫🇷'],
  ['b'.repeat(256), `${'b'.repeat(255)}|b`],
])('words %#', (text, terms) => expect(analyzerFor({}).terms(text).join('|')).toBe(terms));

const REVIEW = 'The box of 12 plates arrived late, but the box was sturdy.';

test.each([
  ['BOX', true],
  ['the', false],
  ['the AND box', true],
  ['cup late', true],
  ['cup AND late', false],
  ['late OR cup AND mug', false],
  ['NOT cup', false],
  ['*:* NOT cup', true],
  ['+box -late', false],
  ['(cup OR plates)^2 && box', true],
  ['"arrived late"', true],
  ['"late arrived"~1', false],
  ['"late arrived"~2', true],
  ['"box 12"', false],
  ['"box and 12"', true],
  ['"late late"~9', false],
  ['"box box"~9', true],
  ['arriv* AND b?x AND *ates', true],
  ['strudy~1 AND plat~', true],
  ['plat~1', false],
  ['/b.x/ AND /<10-20>/ AND /l.*&~(lot)/', true],
  ['/rriv/', false],
  ['[la TO late]', true],
  ['[la TO late}', false],
])('%s is %s', async (query, expected) => expect(await matches(REVIEW, query)).toBe(expected));

test.each([
  ['cup late', 'defaultOperator=AND', false],
  ['cup late box', 'parser=MATCH,minimumShouldMatch=2', true],
  ['cup late box', 'parser=MATCH,minimumShouldMatch=100%', false],
  ['arrived la', 'parser=MATCHPHRASE,enablePrefixMatch=true', true],
  ['late plates', 'parser=MATCHPHRASE,slop=1,inOrder=false', true],
  ['"(cups plat*) arived~1"', 'parser=COMPLEX', true],
])('%s with %s is %s', async (query, options, expected) =>
  expect(await matches(REVIEW, query, options)).toBe(expected),
);

test.each([
  [[''], /at its end\. Expected a word/],
  [['box AND'], /at its end/],
  [['a "box'], /at character 3 .*quote is never closed/],
  [['(box'], /at character 1 .*never closed/],
  [['box)'], /closes nothing/],
  [['and/or'], /For a plain slash/],
  [['error: late'], /For a plain colon/],
  [['[a b]'], /\[a TO b\]/],
  [['box~1.5'], /whole number of edits/],
  [['/a{3,1}/'], /least count/],
  [['/[a/'], /stops too soon/],
  [['box', 'parser=BEST'], /must be one of CLASSIC/],
  [['box', 'slop'], /name=value/],
  [['('.repeat(9999)], /nested 100 deep/],
  [[`/${'('.repeat(500)}/`], /nested 100 deep/],
  [['box '.repeat(2000)], /1024 words/],
  [['b'.repeat(70_000)], /65536 characters/],
])('bad query %#', (args, message) => expect(matches(REVIEW, ...args)).rejects.toThrow(message));

test('patterns and phrases that are hard to match end soon', async () => {
  expect(await matches('b'.repeat(250), `/(b+)+c/ ${'b*'.repeat(100)}c /b{999999999}/`)).toBe(false);
  expect(await matches('b '.repeat(20_000), `"${'b '.repeat(500)}c"~99999`)).toBe(false);
  const binary = Array.from({ length: 20_000 }, (_, i) => (Math.imul(i, 0x9e3779b1) >>> 0).toString(2)).join(' ');
  await expect(matches(binary, '/.*1.{30}x/')).rejects.toThrow('too complex');
});
