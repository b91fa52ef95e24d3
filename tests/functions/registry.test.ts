import { expect, test } from 'vitest';
import { createFunctionRegistry } from '../../src/functions/registry.ts';
import { functions, prepare } from '../plan/support.ts';

const INTRODUCTION = `# Functions

Every function runs in both [dialects](sql.md#dialects). Case and underscores in a name do not matter: \`DATE_TRUNC\` is
\`dateTrunc\`. A null argument gives null unless an entry says otherwise, and aggregates skip nulls.

Arguments are converted to the types shown. \`NUMBER\` is any numeric type, \`SCALAR\` any single value and
\`ARRAY\` any multi-value. \`const\` asks for a constant, \`[x]\` may be left out and \`x...\` repeats.

This page is made from the function registry, by \`npx vitest run tests/functions --update\`.
`;

function referencePage() {
  const all = functions.describe();
  const sections = [...new Set(all.map(({ family }) => family))].map((title) => {
    const items = all
      .filter(({ family }) => family === title)
      .map(({ signatures, summary, aliases }) => {
        const also = aliases.length > 0 ? ` Also named ${aliases.map((alias) => `\`${alias}\``).join(', ')}.` : '';
        return `- ${signatures.map((signature) => `\`${signature}\``).join('\\\n  ')}\\\n  ${summary}${also}\n`;
      });
    return `\n## ${title}\n\n${items.join('')}`;
  });
  return INTRODUCTION + sections.join('');
}

test('the reference page is current', async () => {
  await expect(referencePage()).toMatchFileSnapshot('../../docs/functions.md');
});

test('a function added to one registry is known to it alone, and a name is taken once', async () => {
  const own = createFunctionRegistry();
  const twice = { names: ['twice_over'], signatures: ['x INT -> INT'], summary: '', apply: (x) => 2 * x };
  await own.register({ title: 'Mine', scalars: [twice] });
  expect(prepare('SELECT TWICEOVER(21)', { functions: own }).plan.expressions[0].value).toBe(42);
  expect(createFunctionRegistry().scalar('twiceOver')).toBeUndefined();
  await expect(own.register({ title: 'Again', scalars: [{ ...twice, names: ['SUM'] }] })).rejects.toThrow('already');
});

test.each([
  ['min', 'STRING', [], ['b', '\ud83c', 'a', 'c'], 'a'],
  ['max', 'BYTES', [], [Uint8Array.of(1, 0), Uint8Array.of(2), Uint8Array.of()], Uint8Array.of(2)],
  ['sumPrecision', 'BIG_DECIMAL', [], ['0.1', '0.2', '-0.05'], '0.25'],
  ['distinctSum', 'LONG', [], [2n ** 60n, 1n, 1n], 2n ** 60n + 1n],
  ['mode', 'LONG', ['LONG', 'MAX'], [2n ** 60n, 1n, 1n, 2n ** 60n, 2n ** 61n], 2n ** 60n],
  ['exprMin', 'BYTES', [['BYTES']], [Uint8Array.of(2), Uint8Array.of(1, 0)], Uint8Array.of(1, 0)],
  ['percentile', 'DOUBLE', [50], [10, -Infinity, 9], 9],
  ['kurtosis', 'DOUBLE', [], [6, 1, 2, 5, 3, 4], -1.2],
  ['skewness', 'DOUBLE', [], [0, 0, 0, 4], 2],
])('%s gives one answer wherever its rows are split between workers', (name, type, parameters, values, expected) => {
  const reducer = functions.reducerOf({ kind: 'reduce', name, type, parameters, args: [] });
  const sent = (part) => {
    const bytes = reducer.serialize(part.reduce((state, value) => reducer.add(state, [value]), reducer.start()));
    return reducer.deserialize(Uint8Array.of(0, ...bytes).subarray(1));
  };
  for (let split = 0; split <= values.length; split++) {
    const result = reducer.finish(reducer.merge(sent(values.slice(0, split)), sent(values.slice(split))));
    expect(result).toEqual(type === 'DOUBLE' ? expect.closeTo(expected, 12) : expected);
  }
});
