import type { QueryResult } from '../../client/database.ts';
import type { ResultColumn } from '../../protocol/api.ts';
import { formatCount } from '../text/quantities.ts';
import { cellText } from './cell-text.ts';

export const ROW_HEIGHT = 28;
export const HEADER_HEIGHT = 44;
/** Browsers cap an element's height, Firefox near 17M px and Chromium near 33M, and lose whole pixels before that. */
const MAX_BODY_HEIGHT = 8_000_000;
const CHARACTER_WIDTH = 7.6;
const CELL_PADDING = 26;
const MAX_COLUMN_WIDTH = 380;
const ROWS_MEASURED = 100;

export function typeLabel({ type }: ResultColumn): string {
  return type.startsWith('TIMESTAMP') ? `${type} · UTC` : type;
}

function widthFor(characters: number): number {
  return Math.ceil(characters * CHARACTER_WIDTH) + CELL_PADDING;
}

/** Where a result's rows and columns lie. A "top" is in pixels of rows; past the cap, the scroll bar is a scale of it. */
export class Geometry {
  readonly gutter: number;
  /** The left edge of each column, then the right edge of the last, not counting the gutter. */
  readonly edges: number[] = [0];
  readonly bodyHeight: number;
  readonly isScaled: boolean;
  private readonly fullHeight: number;

  constructor(private readonly result: QueryResult) {
    this.gutter = widthFor(formatCount(result.rowCount).length);
    this.fullHeight = result.rowCount * ROW_HEIGHT;
    this.bodyHeight = Math.min(this.fullHeight, MAX_BODY_HEIGHT);
    this.isScaled = this.bodyHeight < this.fullHeight;
    // A sorted result has its longest numbers at one end.
    const head = Math.min(ROWS_MEASURED, result.rowCount);
    const tail = Math.max(head, result.rowCount - ROWS_MEASURED);
    const sample = [...result.rows(0, head), ...result.rows(tail, result.rowCount)];
    result.columns.forEach((column, index) => {
      const lengths = sample.map((row) => cellText(row[index], column.type).length);
      const characters = Math.max(5, column.name.length + 1, typeLabel(column).length, ...lengths);
      this.edges.push(this.edges[index] + Math.min(MAX_COLUMN_WIDTH, widthFor(characters)));
    });
  }

  get width(): number {
    return this.gutter + this.edges[this.edges.length - 1];
  }

  maxTop(height: number): number {
    return Math.max(0, this.fullHeight - height);
  }

  /** Pixels of rows for each pixel of scrolling, when `height` pixels of rows are in view. */
  scale(height: number): number {
    return this.isScaled ? this.maxTop(height) / (this.bodyHeight - height) : 1;
  }

  rowsIn(top: number, height: number): [start: number, end: number] {
    const spare = 6;
    const start = Math.max(0, Math.floor(top / ROW_HEIGHT) - spare);
    return [start, Math.min(this.result.rowCount, Math.ceil((top + height) / ROW_HEIGHT) + spare)];
  }

  columnsIn(left: number, width: number): number[] {
    const spare = 200;
    return [...this.result.columns.keys()].filter(
      (index) => this.edges[index + 1] > left - spare && this.edges[index] < left + width + spare,
    );
  }
}
