import type { LoadCounts } from '../../protocol/api.ts';
import type { FileLoadOutcome, LoadedFile } from './load-files.ts';
import { storedRows } from './segment-totals.ts';

const MISHAPS: readonly [keyof LoadCounts, string, string][] = [
  ['rowsFiltered', 'row', 'filtered'],
  ['rowsRejected', 'row', 'rejected'],
  ['valuesDefaulted', 'null', 'stored as a default value'],
  ['valuesCut', 'value', 'cut'],
  ['valuesRounded', 'value', 'rounded'],
];

/** What a job read, stored and replaced, a line for each. */
export function jobReport(table: string, { files, replaced, counts, notes }: FileLoadOutcome): string {
  const segments = files.flatMap((file) => file.segments);
  const mishaps = MISHAPS.filter(([key]) => counts[key] > 0).map(
    ([key, noun, what]) => `${count(counts[key], noun)} ${what}`,
  );
  const lines = [
    ...files.map(fileLine),
    ...replaced.map(
      ({ name, rowCount }) => `Replaced the earlier segment ${name}, which held ${count(rowCount, 'row')}.`,
    ),
    `Read ${count(counts.rowsRead, 'row')} from ${count(files.length, 'file')}, and stored ` +
      `${count(counts.rowsStored, 'row')} in ${count(segments.length, 'segment')} of ${table}.`,
    ...(mishaps.length > 0 ? [`${mishaps.join('; ')}.`] : []),
    ...notes.map((note) => `Note: ${note}`),
  ];
  return `${lines.join('\n')}\n`;
}

function fileLine({ input, name, segments }: LoadedFile): string {
  if (segments.length === 0) return `${input}: no rows`;
  const parts = segments.length > 1 ? `, in ${segments.length} parts` : '';
  return `${input}: ${count(storedRows(segments), 'row')} -> ${name}${parts}`;
}

function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}
