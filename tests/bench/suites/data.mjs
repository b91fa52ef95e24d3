// What the generators share.
import { closeSync, openSync, writeSync } from 'node:fs';

export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  return { uniform, below: (n) => Math.floor(uniform() * n) };
}

/** `lineAt` is called for each row, in order. */
export function writeCsv(path, header, rows, lineAt) {
  const out = openSync(path, 'w');
  writeSync(out, `${header}\n`);
  for (let first = 0; first < rows; first += 50_000) {
    const lines = Array.from({ length: Math.min(50_000, rows - first) }, (_, i) => lineAt(first + i));
    writeSync(out, `${lines.join('\n')}\n`);
  }
  closeSync(out);
}
