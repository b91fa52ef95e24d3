import type { DataType, Scalar } from '../../base/types.ts';
import { builtInDefault } from '../../model/default-value.ts';
import { TEXT_SHAPE } from '../../segment/assembly/codes.ts';
import { buildColumn } from '../../segment/build-column.ts';
import type { Cells } from '../../segment/builder-heap.ts';
import type { BuiltColumn } from '../../segment/metadata.ts';
import { Slots } from '../../segment/slots.ts';
import type { Batch } from '../../spi/batch.ts';
import { cellsOf } from './cell-writer.ts';
import { MAX_SEGMENT_CELLS, valueIn, type LoadContext, type SegmentLoader } from './loader.ts';
import { losslessRule } from './lossless-rule.ts';
import { noteNul } from './pinot-notes.ts';
import { Misfit } from './rule.ts';
import { settleShape, typeFor } from './shapes.ts';

/** What the values of a field in one segment look like. */
export interface Evidence {
  readonly name: string;
  shapes: number;
  /** The first value that is plain text. */
  firstText?: { readonly text: string; readonly line: number };
}

/** Makes a column of each field that holds a value, in the type that this segment alone suggests. */
export class InferringLoader implements SegmentLoader {
  readonly #columns = new Map<string, InferringColumn>();
  #rowCount = 0;

  constructor(private readonly context: LoadContext) {}

  get evidence(): Evidence[] {
    return Array.from(this.#columns.values(), ({ evidence }) => evidence);
  }

  append(batch: Batch): void {
    for (const field of batch.fields) {
      if (!this.#columns.has(field.name)) this.#columns.set(field.name, new InferringColumn(field.name, this.context));
      this.#columns.get(field.name)!.append(cellsOf(batch, field), this.#rowCount, batch);
    }
    this.#rowCount += batch.rowCount;
  }

  finish(): BuiltColumn[] {
    return [...this.#columns.values()].flatMap((column) => column.finish(this.#rowCount) ?? []);
  }
}

/**
 * Builds in the type that its first values suggest. If a later one needs another, it gives up building and only looks
 * at the rest: the column is read again once the whole input has had its say.
 */
class InferringColumn {
  readonly evidence: Evidence;
  #slots?: Slots;
  #hasGivenUp = false;

  constructor(
    name: string,
    private readonly context: LoadContext,
  ) {
    this.evidence = { name, shapes: 0 };
  }

  append(cells: Cells, firstRow: number, { lineOf, fields }: Batch): void {
    const { evidence } = this;
    const { heap } = this.context;
    // Late keys bring the end of the segment nearer.
    const expectedRows = Math.min(this.context.expectedRows, Math.ceil(MAX_SEGMENT_CELLS / fields.length));
    const observe = (cell: number, shape: number): void => {
      const { text } = valueIn(cells, cell);
      evidence.shapes |= settleShape(shape, text);
      if (shape === TEXT_SHAPE) evidence.firstText ??= { text: text.slice(0, 100), line: lineOf(cell) };
    };
    // Numbers are classified as they are stored, and so is JSON, the one shape that can change a column of plain text.
    if (!this.#slots || (this.#slots.table && !(evidence.shapes & TEXT_SHAPE))) {
      const shapes = heap.scan(cells, () => heap.wasm.classify(evidence.shapes), observe);
      evidence.shapes |= shapes;
    }
    if (evidence.shapes === 0 || this.#hasGivenUp) return;

    const slots = (this.#slots ??= new Slots(heap, this.#slotType(), expectedRows));
    if (slots.type === this.#slotType()) {
      const rule = losslessRule(slots.type);
      const convert = (cell: number, shape: number): Scalar | null => {
        if (!slots.table) observe(cell, shape);
        const value = rule.convert(valueIn(cells, cell), shape);
        return value instanceof Misfit ? null : value;
      };
      slots.appendNulls(firstRow - slots.count);
      const { shapes } = slots.append(cells, { ...rule, convert });
      evidence.shapes |= shapes;
    }
    this.#hasGivenUp = slots.type !== this.#slotType();
    if (this.#hasGivenUp) this.#slots = undefined;
  }

  finish(rowCount: number): BuiltColumn | undefined {
    if (!this.#slots) return undefined;
    const { name, shapes } = this.evidence;
    const type = typeFor(shapes);
    this.#slots.appendNulls(rowCount - this.#slots.count);
    const { column } = buildColumn(this.#slots, {
      name,
      type,
      defaultValue: builtInDefault(type, false),
      keepsNulls: true,
      isRaw: false,
    });
    if (type === 'STRING') noteNul(name, column.data, this.context);
    return column;
  }

  #slotType(): DataType {
    const type = typeFor(this.evidence.shapes);
    return type === 'INT' ? 'LONG' : type;
  }
}
