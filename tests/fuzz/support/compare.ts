import { inspect } from 'node:util';
import type { Query } from './queries.ts';

type Row = readonly unknown[];

export type Answer =
  | { readonly rows: readonly Row[]; readonly header?: readonly string[]; readonly error?: undefined }
  | { readonly error: string };

const show = (value: unknown) => inspect(value, { breakLength: Infinity, maxArrayLength: 8 });

function cellText(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(cellText).join()}]`;
  if (value instanceof Uint8Array) return `x${Buffer.from(value).toString('hex')}`;
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}

function isClose(a: unknown, b: unknown): boolean {
  if (a === null || b === null) return a === b;
  const [x, y] = [Number(a), Number(b)];
  return Object.is(x, y) || Math.abs(x - y) <= 1e-6 + 1e-9 * Math.min(Math.abs(x), Math.abs(y));
}

/** The rows of each side that the other lacks. */
function unmatched({ kinds }: Query, ours: readonly Row[], theirs: readonly Row[]): Row[][] {
  const rough = kinds.flatMap((kind, i) => (kind === 'rough' ? [i] : []));
  const keyOf = (row: Row) => cellText(row.filter((_, i) => kinds[i] !== 'rough'));
  const buckets = new Map<string, Row[]>();
  for (const row of theirs) {
    const key = keyOf(row);
    (buckets.get(key) ?? buckets.set(key, []).get(key)!).push(row);
  }
  const onlyOurs = ours.toReversed().filter((row) => {
    const bucket = buckets.get(keyOf(row)) ?? [];
    const match = bucket.findLastIndex((other) => rough.every((i) => isClose(row[i], other[i])));
    if (match >= 0) bucket.splice(match, 1);
    return match < 0;
  });
  return [onlyOurs.reverse(), [...buckets.values()].flat()];
}

/** How our answer differs, starting with a word for the kind of difference. The peer may refuse; we may not. */
export function difference(query: Query, ours: Answer, theirs: Answer): string | undefined {
  if (ours.error !== undefined) {
    const isCrash = /^(INTERNAL|WORKER_FAILED)/.test(ours.error);
    return isCrash || theirs.error === undefined ? `refused: ${ours.error}` : undefined;
  }
  if (theirs.error !== undefined) return undefined;
  const counts = `${ours.rows.length} against ${theirs.rows.length}`;
  const [onlyOurs, onlyTheirs] = query.cutsTies ? [[], []] : unmatched(query, ours.rows, theirs.rows);
  if (onlyOurs.length > 0 || ours.rows.length !== theirs.rows.length) {
    return `rows: ${counts}; only ours ${show(onlyOurs.slice(0, 3))}; only theirs ${show(onlyTheirs.slice(0, 3))}`;
  }
  const sortKey = (row: Row) => cellText(query.orderedBy.map((i) => row[i]));
  const place = ours.rows.findIndex((row, i) => sortKey(row) !== sortKey(theirs.rows[i]));
  if (place >= 0) return `rows: number ${place} is ${show(ours.rows[place])} against ${show(theirs.rows[place])}`;
  if (ours.header && theirs.header && ours.header.join() !== theirs.header.join()) {
    return `columns: ${ours.header.join(', ')} against ${theirs.header.join(', ')}`;
  }
  return undefined;
}
