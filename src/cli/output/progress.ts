import type { Progress } from '../../protocol/api.ts';

const FIRST_DRAW_MS = 1000;
const REDRAW_MS = 200;

/** One line on standard error that says how far a load has come. It shows only on a terminal, and only in slow work. */
export class ProgressLine {
  #dueAt = performance.now() + FIRST_DRAW_MS;
  #isShown = false;

  show({ bytesRead, bytesTotal, rowsRead }: Progress): void {
    if (!process.stderr.isTTY || performance.now() < this.#dueAt) return;
    const percent = Math.floor((100 * bytesRead) / Math.max(1, bytesTotal));
    this.clear();
    process.stderr.write(`Read ${percent}%, ${rowsRead.toLocaleString('en-US')} rows`);
    [this.#dueAt, this.#isShown] = [performance.now() + REDRAW_MS, true];
  }

  clear(): void {
    if (this.#isShown) process.stderr.write('\r\x1b[K');
    this.#isShown = false;
  }
}
