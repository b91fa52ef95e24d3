import { expect, test } from 'vitest';
import { compilePattern } from '../../src/engine/jobs/file-pattern.ts';

test.each([
  ['glob:**/*.csv', '/in/a.csv', true],
  ['glob:**/*.csv', '/in/.hidden/a.csv', true],
  ['glob:**/*.csv', '/in/a.CSV', false],
  ['glob:**/*.csv', '/in/a.csv.gz', false],
  ['glob:*.csv', '/in/a.csv', false],
  ['glob:/in/*.csv', '/in/deep/a.csv', false],
  ['glob:**/a?.{csv,json}', '/in/a1.json', true],
  ['glob:**/a?.{csv,json}', '/in/a.json', false],
  ['glob:**/[a-c][!0-4].csv', '/in/b5.csv', true],
  ['glob:**/[a-c][!0-4].csv', '/in/b4.csv', false],
  ['glob:**/\\*.csv', '/in/a.csv', false],
  ['regex:.*/part\\-\\d+\\.csv', '/in/part-12.csv', true],
  ['regex:part|.*json', '/in/part', false],
  ['regex:(?i).*\\.csv', '/in/A.CSV', true],
  ['regex:/(a+)+b', `/${'a'.repeat(300)}`, false],
  ['regex:(/[^/]+)*\\.csv', '/in/deep/a.csv', true],
  ['regex:(?!.*tmp).*\\.csv', '/in/a.csv', true],
  ['regex:(?!.*tmp).*\\.csv', '/tmp/a.csv', false],
  [`glob:${'**a'.repeat(100)}b`, `/${'a'.repeat(300)}`, false],
])('pattern %# matches whole paths, as in Java', (pattern, path, matches) => {
  const accepts = compilePattern(pattern);
  expect([accepts(path), accepts(path)]).toEqual([matches, matches]);
});

test.each([
  ['*.csv', /Start the pattern with glob:/],
  ['glob:{a,b', /Close the \{/],
  ['glob:[a', /Close the \[/],
  [`glob:${'{a,b}'.repeat(20)}`, /fewer/],
  ['regex:(', /not valid/],
])('%s is refused', (pattern, cause) => {
  expect(() => compilePattern(pattern)).toThrow(cause);
});

test('a pattern that must backtrack, and might never end, is refused', () => {
  expect(() => compilePattern('regex:(?!x)/(a+)+b')(`/${'a'.repeat(300)}`)).toThrow('could take too long');
});
