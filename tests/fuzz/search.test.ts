import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { difference } from './support/compare.ts';
import { search, type Engine } from './support/search.ts';
import { REASONS } from './support/steering.ts';

test('the generator steers round exactly the names in docs/differences.md', () => {
  const page = readFileSync(new URL('../../docs/differences.md', import.meta.url), 'utf8');
  const names = [...page.matchAll(/\| `([a-z]+(?:-\w+)+)` +\|$/gm)].map(([, name]) => name);
  expect(new Set(names)).toEqual(new Set(Object.keys(REASONS)));
});

const query = { sql: '', kinds: ['int', 'rough'], orderedBy: [], cutsTies: false } as const;
const answer = (...rows) => ({ rows });

test.each([
  ['a null for a zero', answer([null, 1]), answer([0, 1])],
  ['a null for a rough zero', answer([1, null]), answer([1, 0])],
  ['the last digit of a LONG', answer([2n ** 53n + 1n, 1]), answer([2n ** 53n, 1])],
  ['a rough value', answer([1, 1.0001]), answer([1, 1])],
  ['how often a row comes', answer([1, 1], [1, 1], [2, 1]), answer([1, 1], [2, 1], [2, 1])],
  ['a type', { rows: [], header: ['c0 INT'] }, { rows: [], header: ['c0 LONG'] }],
  ['our refusal', { error: 'NOT_SUPPORTED' }, answer()],
  ['our crash, although the peer refuses', { error: 'INTERNAL' }, { error: 'No.' }],
])('the comparison notices %s', (_, ours, theirs) => {
  expect(difference(query, ours, theirs)).toBeDefined();
});

test('order counts only under ORDER BY', () => {
  const [ours, theirs] = [answer([1, 0.1 + 0.2], [2, 0]), answer([2n, 0], [1n, 0.3])];
  expect(difference(query, ours, theirs)).toBeUndefined();
  expect(difference({ ...query, orderedBy: [0] }, ours, theirs)).toMatch(/^rows: number 0/);
});

test('a planted fault is found and shrunk', async () => {
  const engine = (isFaulty: boolean): Engine => ({
    name: 'stand-in',
    ask: async (sql) => (isFaulty && sql.includes(' HAVING ') ? answer() : answer([1])),
    close: async () => undefined,
  });
  const printed = vi.spyOn(console, 'error').mockReturnValue();
  const target = { peer: 'pinot', isSingleStage: true, seesNulls: false } as const;
  const { faults } = await search({ target, queries: 100, open: async () => [engine(false), engine(true)] });
  printed.mockRestore();
  expect(faults.length).toBeGreaterThan(2);
  for (const fault of faults) expect(/SELECT .* HAVING .*/.exec(fault)![0].length).toBeLessThan(100);
});
