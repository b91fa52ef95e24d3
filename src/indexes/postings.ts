import type { Column, IdArray } from '../vector/column.ts';
import type { Rows } from './kind.ts';

/** For each of `count` ids, the rows that hold it, ascending and each once: an INT_ARRAY column with a row an id. */
export function postingsOf(ids: IdArray | Int32Array, count: number, listOffsets?: Int32Array): Column {
  const [keys, rowOf] = listOffsets ? withoutRepeats(ids, count, listOffsets) : [ids];
  const starts = new Int32Array(count + 1);
  for (let at = 0; at < keys.length; at++) starts[keys[at] + 1]++;
  for (let id = 0; id < count; id++) starts[id + 1] += starts[id];
  const [next, rows] = [starts.slice(), new Int32Array(keys.length)];
  for (let at = 0; at < keys.length; at++) rows[next[keys[at]]++] = rowOf ? rowOf[at] : at;
  return { type: 'INT_ARRAY', length: count, values: rows, listOffsets: starts };
}

/** The elements that are the first of their id in their row, and the row of each. */
function withoutRepeats(ids: IdArray | Int32Array, count: number, listOffsets: Int32Array): [Int32Array, Int32Array] {
  const [keys, rows] = [new Int32Array(ids.length), new Int32Array(ids.length)];
  const lastRows = new Int32Array(count).fill(-1);
  let kept = 0;
  for (let row = 0; row < listOffsets.length - 1; row++) {
    for (let at = listOffsets[row]; at < listOffsets[row + 1]; at++) {
      if (lastRows[ids[at]] === row) continue;
      lastRows[ids[at]] = rows[kept] = row;
      keys[kept++] = ids[at];
    }
  }
  return [keys.subarray(0, kept), rows];
}

/** The rows of some runs of ids, given as pairs of a first id and one past the last. Nothing is copied. */
export function rowsOfRuns({ values, listOffsets }: Column, runs: readonly number[]): Rows {
  const lists: Int32Array[] = [];
  for (let at = 0; at < runs.length; at += 2) {
    lists.push((values as Int32Array).subarray(listOffsets![runs[at]], listOffsets![runs[at + 1]]));
  }
  return runs.length === 2 && runs[1] === runs[0] + 1 ? lists[0] : { lists };
}

/** The rows that hold any of the ids, ascending and each once. */
export function rowsOfIds({ values, listOffsets }: Column, ids: ArrayLike<number>, rowCount: number): Int32Array {
  const [rows, starts] = [values as Int32Array, listOffsets!];
  if (ids.length === 1) return rows.subarray(starts[ids[0]], starts[ids[0] + 1]);
  const bits = new Int32Array((rowCount + 31) >> 5);
  let most = 0;
  for (let i = 0; i < ids.length; i++) {
    const [start, end] = [starts[ids[i]], starts[ids[i] + 1]];
    for (let at = start; at < end; at++) bits[rows[at] >> 5] |= 1 << rows[at];
    most += end - start;
  }
  const union = new Int32Array(Math.min(most, rowCount));
  let count = 0;
  for (let word = 0; word < bits.length; word++) {
    for (let rest = bits[word]; rest !== 0; rest &= rest - 1)
      union[count++] = 32 * word + 31 - Math.clz32(rest & -rest);
  }
  return union.subarray(0, count);
}
