import type { ReaderPlugin } from '../../../spi/reader.ts';
import { NULL_TEXT } from '../text/assembly/layout.ts';
import { readBatches, type Scanner } from '../text/batches.ts';
import { TextWindow } from '../text/window.ts';
import { readHeader, type Header } from './header.ts';
import { csvOptions, type CsvOptions } from './options.ts';
import { configure, describeFault, lineEnd, PEEK_BYTES } from './records.ts';

const MAX_GUESSES = 200;
/** A guess stands if the records in this many bytes after it are sound. */
const PROOF_BYTES = 8192;

type CsvLayout = Header &
  Pick<CsvOptions, 'listDelimiter' | 'nullText' | 'onFault' | 'allowsRagged'> & { readonly isSplittable: boolean };

export const csvReader: ReaderPlugin<CsvLayout> = {
  async inspect(source, settings) {
    const options = csvOptions(settings);
    const { listDelimiter, nullText, onFault, allowsRagged } = options;
    const header = await TextWindow.during(source, 0, (window) => readHeader(window, options, settings.isDeclared));
    const notes = [...options.notes, ...header.notes];
    return { ...header, notes, listDelimiter, nullText, onFault, allowsRagged, isSplittable: onFault !== 'stop' };
  },

  guessStart: (source, layout, offset) => TextWindow.during(source, offset, (window) => findRecord(window, layout)),

  async *read(source, layout, range) {
    const window = await TextWindow.open(source, range.start, range.stop);
    configure(window, layout.dialect);
    try {
      return yield* readBatches(window, csvScanner(window, layout), range);
    } finally {
      window.close();
    }
  },
};

/** A line break may lie inside quotes, so it tries one line after another. */
async function findRecord(window: TextWindow, { dialect, names }: CsvLayout): Promise<number> {
  configure(window, dialect);
  let firstLine: number | undefined;
  for (let guess = 0; guess < MAX_GUESSES; guess++) {
    await window.fill(PEEK_BYTES);
    window.drop(lineEnd(window.bytes, 0));
    await window.fill(PEEK_BYTES);
    firstLine ??= window.offset;
    if (window.length === 0) break;
    window.wasm.scanCsv(window.length, window.isLast, Math.min(PROOF_BYTES, window.length), names.length, false, false);
    const { rowCount, faultCount } = window.lastScan();
    if (rowCount > 0 && faultCount === 0) return window.offset;
  }
  return firstLine!;
}

function csvScanner(window: TextWindow, { names, nullText, onFault, allowsRagged }: CsvLayout): Scanner {
  const nullBytes = new TextEncoder().encode(nullText);
  new Uint8Array(window.memory.buffer).set(nullBytes, NULL_TEXT);
  return {
    onFault,
    scan(stop) {
      window.wasm.scanCsv(window.length, window.isLast, stop, names.length, onFault === 'skip', allowsRagged);
      if (nullBytes.length > 0) window.wasm.markNulls(window.lastScan().rowCount * names.length, nullBytes.length);
    },
    names: () => names,
    describe: (fault) => describeFault(fault, names.length),
  };
}
