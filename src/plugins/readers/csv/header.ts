import { badInput, MAX_COLUMNS, type ByteSource, type Layout } from '../../../spi/reader.ts';
import { TextWindow } from '../text/window.ts';
import { refuse, type CsvOptions, type Dialect } from './options.ts';
import { describeFault, peekRecords, type PeekedRecord } from './records.ts';

const DELIMITERS = [',', '\t', ';', '|'];
const PEEKED_RECORDS = 20;

export type Header = Omit<Layout, 'isSplittable' | 'listDelimiter'> & { readonly dialect: Dialect };

/** Finds a file's dialect, its columns and its first record. */
export async function readHeader(window: TextWindow, options: CsvOptions, isDeclared: boolean): Promise<Header> {
  await window.skipByteOrderMark();
  await window.fill(16);
  // Excel writes and obeys such a first line.
  const hint = /^sep=([^\r\n"])\r?\n/.exec(new TextDecoder().decode(window.bytes.subarray(0, 16)));
  if (hint) window.drop(new Blob([hint[0]]).size);
  const linesBefore = hint ? 1 : 0;

  const notes: string[] = [];
  const { quote, escape, comment, keepsEmptyLines } = options;
  const withDelimiter = (delimiter: string): Dialect => ({
    delimiter,
    quote,
    escape,
    comment,
    keepsEmptyLines,
    trims: true,
  });
  const delimiter = options.delimiter ?? hint?.[1] ?? (await findDelimiter(window, withDelimiter, isDeclared));
  if (isDeclared && !options.delimiter && delimiter !== ',') {
    notes.push(`The fields are parted by ${JSON.stringify(delimiter)}. Pinot needs that in the delimiter option.`);
  }
  const dialect = withDelimiter(delimiter);
  const [first, ...rest] = await peekRecords(window, dialect, PEEKED_RECORDS);
  const given = options.header === undefined ? undefined : await givenNames(options.header, dialect, notes);
  if (given && !options.skipsHeader) {
    return {
      ...uniqueNames(given, notes),
      start: window.offset,
      line: linesBefore + 1,
      notes,
      dialect: { ...dialect, trims: options.trims ?? false },
    };
  }
  if (!first) return { names: [], madeUpNames: [], start: window.offset + window.length, line: 1, notes, dialect };

  if (!given) {
    window.checkUtf8(first.end, linesBefore + 1);
    checkHeader(first, rest, linesBefore);
    if (2 * first.fields.filter((name) => /^-?[\d.]+$/.test(name)).length >= first.width) {
      notes.push(
        'The first row names the columns, though it holds numbers. If it is data, set the reader option "header".',
      );
    }
  }
  // Spaces after the delimiters of the header show that they are layout, and not data.
  const headerText = new TextDecoder().decode(window.bytes.subarray(first.start, first.end));
  const unquoted = quote ? headerText.split(quote).filter((_, i) => i % 2 === 0) : [headerText];
  const isSpaced = first.width > 1 && unquoted.join('x').split(`${delimiter} `).length >= first.width;
  return {
    ...uniqueNames(given ?? first.fields, notes),
    start: window.offset + first.end,
    line: linesBefore + first.nextLine,
    notes,
    dialect: { ...dialect, trims: options.trims ?? isSpaced },
  };
}

/** Of the delimiters that part the first record, the one under which most of the next records are as wide. */
async function findDelimiter(
  window: TextWindow,
  dialectOf: (delimiter: string) => Dialect,
  isDeclared: boolean,
): Promise<string> {
  let best = { delimiter: ',', agreement: -1, width: 1 };
  let belowTitle: string | undefined;
  for (const delimiter of DELIMITERS) {
    const [first, ...rest] = await peekRecords(window, dialectOf(delimiter), PEEKED_RECORDS);
    if (!first || first.fault || first.width < 2) {
      const table = rest.slice(rest.findIndex(({ width }) => width > 1));
      if (table.length > 1 && table.every(({ width }) => width === table[0].width)) belowTitle ??= delimiter;
      continue;
    }
    if (isDeclared && delimiter === ',') return delimiter;
    const { width } = first;
    const agreement = rest.filter((record) => record.width === width).length;
    const isBetter = agreement > best.agreement || (agreement === best.agreement && width > best.width);
    if (isBetter) best = { delimiter, agreement, width };
  }
  // A table under a title must not pass for one column of text. In a declared table, that may be a multi-value column.
  return best.width === 1 && belowTitle && !isDeclared ? belowTitle : best.delimiter;
}

function checkHeader(
  { fault, fields, width, line }: PeekedRecord,
  rest: readonly PeekedRecord[],
  linesBefore: number,
): void {
  const fail = (message: string): never => {
    throw badInput(linesBefore + line, message);
  };
  if (fault) fail(Object.values(describeFault(fault, 0)).join(' '));
  if (width > MAX_COLUMNS) fail(`The header has ${width} columns, and the limit is ${MAX_COLUMNS}. Split the file.`);
  const filled = (record: readonly string[]): number => record.filter(Boolean).length;
  const next = rest.find((record) => filled(record.fields) > 1);
  // Of two columns, one may well have no name. A lone wide row further down is a ragged row, and is reported as one.
  const isTitle =
    width === 1
      ? next === rest[0] || rest.slice(-2).every((record) => record.width > 1)
      : width > 2 && filled(fields) < 2;
  if (next && isTitle) {
    fail(
      `The header names at most one column, but line ${linesBefore + next.line} has more. ` +
        'Remove any title or empty row ' +
        'above the header; or set the reader option "delimiter"; or put quotes around values that hold the delimiter.',
    );
  }
}

async function givenNames(header: string, dialect: Dialect, notes: string[]): Promise<readonly string[]> {
  const bytes = new TextEncoder().encode(header);
  const source: ByteSource = {
    size: bytes.length,
    async *chunks() {
      yield bytes;
    },
  };
  const usesCommas = dialect.delimiter !== ',' && !header.includes(dialect.delimiter) && header.includes(',');
  if (usesCommas) notes.push('The header option was split at its commas. Pinot needs it written with the delimiter.');
  const [record] = await TextWindow.during(source, 0, (window) =>
    peekRecords(window, usesCommas ? { ...dialect, delimiter: ',' } : dialect, 1),
  );
  if (record && !record.fault && record.width <= MAX_COLUMNS) return record.fields;
  return refuse('header', `is not a row of 1 to ${MAX_COLUMNS} names. Write it as in "id,name"`);
}

function uniqueNames(written: readonly string[], notes: string[]): Pick<Layout, 'names' | 'madeUpNames'> {
  const taken = new Set(written);
  const lastSuffixes = new Map<string, number>();
  const madeUpNames: string[] = [];
  const renames: string[] = [];
  const names = written.map((name, i) => {
    if (name !== '' && !lastSuffixes.has(name)) {
      lastSuffixes.set(name, 1);
      return name;
    }
    let suffix = name === '' ? i : lastSuffixes.get(name)!;
    let unique: string;
    do unique = `${name || 'column'}_${++suffix}`;
    while (taken.has(unique));
    taken.add(unique);
    lastSuffixes.set(name, suffix);
    (name === '' ? madeUpNames : renames).push(unique);
    return unique;
  });
  if (renames.length > 0) notes.push(`The header repeats names, so the repeats were numbered: ${renames.join(', ')}.`);
  return { names, madeUpNames };
}
