export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) => Math.exp(values.reduce((sum, x) => sum + Math.log(x), 0) / values.length);

/** Sums of doubles differ in their last digits with the order of adding; everything else must be equal. */
function sameValue(a, b) {
  const isInexact = [a, b].some((value) => typeof value === 'number' && !Number.isSafeInteger(value));
  if (isInexact && a !== null && b !== null)
    return Math.abs(Number(a) - Number(b)) <= 1e-9 * Math.max(Math.abs(Number(b)), 1e-6);
  return a === null || b === null ? a === b : String(a) === String(b);
}

/** By the first columns, which are the keys. */
const inOrder = (rows) => rows.toSorted((a, b) => a.reduce((order, x, c) => order || (x > b[c]) - (x < b[c]), 0));

/** Undefined if two answers are equal, row by row. */
export function differenceOf(ours, theirs, isUnordered = false) {
  if (isUnordered) return differenceOf(inOrder(ours), inOrder(theirs));
  if (ours.length !== theirs.length) return `${ours.length} rows against ${theirs.length}`;
  const at = ours.findIndex(
    (row, r) => row.length !== theirs[r].length || row.some((value, c) => !sameValue(value, theirs[r][c])),
  );
  return at < 0 ? undefined : `row ${at + 1} is [${ours[at]}] against [${theirs[at]}]`;
}

export function markdownTable(header, rows) {
  const lines = [header, header.map((_, index) => (index === 0 ? '---' : '--:')), ...rows];
  const widths = header.map((_, index) => Math.max(...lines.map((line) => line[index].length)));
  const pad = (cell, index) => (index === 0 ? cell.padEnd(widths[index]) : cell.padStart(widths[index]));
  return lines.map((line) => `| ${line.map(pad).join(' | ')} |`).join('\n');
}

export const millis = (ms) => ms.toLocaleString('en', { maximumFractionDigits: ms < 100 ? 1 : 0 });
export const times = (ratio) => `${ratio.toFixed(1)}x`;
