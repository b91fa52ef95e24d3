import type { TastevinError } from '../../base/errors.ts';

/** The reader to ask for, given Pinot's format name and reader class. On Pinot the class decides. */
export function readerFormat(
  format: string | undefined,
  className: string | undefined,
  refusal: (message: string) => TastevinError,
): string | undefined {
  const classFormat = /(CSV|JSON|Avro|Parquet|ORC)RecordReader$/.exec(className ?? '')?.[1].toLowerCase();
  if (format && classFormat && !format.toLowerCase().includes(classFormat)) {
    throw refusal(`The format is ${format}, but the class is the reader of ${classFormat}. Make the two agree.`);
  }
  return className || format;
}
