// Makes docs/functions.md from the registry and the prose in reference.md.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { functions } from '../plan/support.ts';

const WIDTH = 120;
const code = (text) => `\`${text}\``;
const anchorOf = (title) =>
  title
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

/** Breaks lines between words, but never inside code or a link. */
function wrapped(text, indent = '  ') {
  const lines = [''];
  for (const word of text.match(/(?:`[^`]*`|\[[^\]]*\]\(|\S)+/g)) {
    if (lines.at(-1) === '') lines[lines.length - 1] = word;
    else if (`${indent}${lines.at(-1)} ${word}`.length <= WIDTH) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  return lines.join(`\n${indent}`);
}

function groupBy(items, keyOf) {
  return [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);
}

/** Functions with one summary share an entry. */
function entry([summary, group]) {
  const aliases = group.flatMap((one) => one.aliases);
  const also = aliases.length > 0 ? ` Also named ${aliases.map(code).join(', ')}.` : '';
  const lines = [...group.flatMap(({ signatures }) => signatures.map(code)), wrapped(summary + also)];
  return `- ${lines.join('\\\n  ')}\n`;
}

function missingEntry([reason, group]) {
  return `- ${wrapped(group.map(({ name }) => code(name)).join(', '))}\\\n  ${wrapped(reason)}\n`;
}

function referencePage() {
  const isScalar = ([, [first]]) => Number(first.kind === 'scalar');
  const families = groupBy(functions.describe(), ({ family }) => family).toSorted((a, b) => isScalar(a) - isScalar(b));
  const sections = families.map(([title, members]) => {
    const entries = groupBy(members, ({ summary }) => summary).map(members[0].isMissing ? missingEntry : entry);
    const lead = members[0].isMissing
      ? 'Pinot has these and Tastevin does not. Each says so when it is called.\n\n'
      : '';
    return `## ${title}\n\n${lead}${entries.join('')}`;
  });
  return readFileSync(new URL('reference.md', import.meta.url), 'utf8')
    .replace('CONTENTS', () => wrapped(families.map(([title]) => `[${title}](#${anchorOf(title)})`).join(' · '), ''))
    .replace('FAMILIES\n', () => sections.join('\n'));
}

test('the reference page is current', async () => {
  await expect(referencePage()).toMatchFileSnapshot('../../docs/functions.md');
});
