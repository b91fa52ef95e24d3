import { tableNameForFile } from '../../model/names.ts';

/** What Pinot's name generators put after the table's name: its type, a stream's partition, dates or a sequence. */
const AFTER_TABLE = /(?<=.)(?:_(?:OFFLINE|REALTIME)(?:_.*)?|__\d+__.*|(?:_\d{4}-\d\d-\d\d).*|(?:_\d+_\d+)?_\d+)$/;
/** With the number that a browser gives a second download. */
const EXTENSION = /(?: ?\(\d+\))?\.(?:tar(?: ?\(\d+\))?(?:\.(?:gz|zst|lz4))?|tgz)$/i;

/** The table that a segment's tarball is named after, or undefined if the name is not a tarball's. */
export function tableOfTarball(fileName: string): string | undefined {
  if (!EXTENSION.test(fileName)) return undefined;
  return tableNameForFile(`${fileName.replace(EXTENSION, '').replace(AFTER_TABLE, '')}.tar`);
}
