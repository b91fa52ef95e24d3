export interface Cell {
  readonly row: number;
  readonly column: number;
}

/** Where a key moves the selection, as in a spreadsheet; undefined for a key that does not. */
export function cellAfterKey(event: KeyboardEvent, from: Cell, last: Cell, pageRows: number): Cell | undefined {
  const isFar = event.ctrlKey || event.metaKey;
  const step = isFar ? Infinity : 1;
  const moves: Partial<Record<string, [rows: number, columns: number]>> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: [isFar ? -Infinity : 0, -Infinity],
    End: [isFar ? Infinity : 0, Infinity],
    Enter: [0, 0],
  };
  const move = moves[event.key];
  if (!move || event.altKey) return undefined;
  return {
    row: Math.max(0, Math.min(last.row, from.row + move[0])),
    column: Math.max(0, Math.min(last.column, from.column + move[1])),
  };
}
