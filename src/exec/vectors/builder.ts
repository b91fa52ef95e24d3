import { elementType, isArrayType, type SqlType } from '../../base/types.ts';
import { Growable, type Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { constantOf } from './columns.ts';
import { flatten, slice, spanOf } from './take.ts';
import { codedOf, flatOf, idsAt, isShared, listOf, repeat, type Coded, type Constant } from './vector.ts';
import type { Plain, Vector } from './vector.ts';

/** Copies vectors end to end into memory that outlasts their batches. Constants and table-wide ids stay as they are. */
export class VectorBuilder {
  length: number = 0;
  /** The form that all rows so far share, if it is a compact one. */
  #compact: Constant | Coded | undefined;
  readonly #ids: Growable;
  readonly #plain: PlainBuilder;

  constructor(
    private readonly type: SqlType,
    private readonly arena: Arena,
  ) {
    this.#ids = new Growable(arena);
    this.#plain = new PlainBuilder(type, arena);
  }

  append(vector: Vector, scratch: Arena): void {
    if (vector.length === 0) return;
    if (this.length === 0) {
      if (vector.kind === 'constant') this.#compact = constantOf(this.type, vector.value, 0, this.arena);
      else if (isShared(vector)) this.#compact = vector;
    } else if (this.#compact && !continues(this.#compact, vector)) {
      this.#plain.append(flatten(this.build(), scratch), scratch);
      this.#compact = undefined;
    }

    if (!this.#compact) this.#plain.append(flatten(vector, scratch), scratch);
    else if (vector.kind === 'coded') {
      const { address, bytes, count } = vector.ids;
      this.#ids.write(this.length * bytes, address, count * bytes);
    }
    this.length += vector.length;
  }

  /** Good until the next append. */
  build(): Vector {
    const compact = this.#compact;
    if (!compact) return this.#plain.build();
    if (compact.kind === 'constant') return repeat(compact, this.length);
    return codedOf(idsAt(this.#ids.address, this.length, compact.ids.bytes), compact.dictionary);
  }
}

function continues(compact: Constant | Coded, vector: Vector): boolean {
  if (compact.kind === 'constant') return vector.kind === 'constant' && Object.is(vector.value, compact.value);
  return vector.kind === 'coded' && vector.dictionary === compact.dictionary && vector.ids.bytes === compact.ids.bytes;
}

export class PlainBuilder {
  length: number = 0;
  /** The bytes or elements so far. */
  #extent = 0;
  #valid: Growable | undefined;
  readonly #values: Growable;
  readonly #offsets: Growable;
  readonly #elements: PlainBuilder | undefined;

  constructor(
    private readonly type: SqlType,
    private readonly arena: Arena,
  ) {
    this.#values = new Growable(arena);
    this.#offsets = new Growable(arena);
    if (isArrayType(type)) this.#elements = new PlainBuilder(elementType(type), arena);
  }

  append(vector: Plain, scratch: Arena): void {
    const { length } = vector;
    this.#appendValidity(vector);
    if (vector.kind === 'flat' && !vector.offsets) {
      this.#values.write(this.length * widthOf(this.type), vector.values, length * widthOf(this.type));
    } else {
      const [start, end] = spanOf(vector, scratch);
      const offsets = this.#offsets.reserve((this.length + length + 1) * 4) + this.length * 4;
      scratch.kernels.shiftIndexes(vector.offsets, length + 1, this.#extent - start, offsets);
      if (vector.kind === 'flat') this.#values.write(this.#extent, vector.values + start, end - start);
      else this.#elements!.append(flatten(slice(vector.elements, start, end - start), scratch), scratch);
      this.#extent += end - start;
    }
    this.length += length;
  }

  /** Good until the next append. */
  build(): Plain {
    const { type, length } = this;
    const valid = this.#valid?.address ?? 0;
    if (!this.#elements && widthOf(type) > 0) return flatOf(type, length, this.#values.reserve(0), valid);
    const offsets = length > 0 ? this.#offsets.address : this.arena.filled(4, 0);
    if (this.#elements) return listOf(type, length, offsets, valid, this.#elements.build());
    return flatOf(type, length, this.#values.reserve(0), valid, offsets);
  }

  #appendValidity({ valid, length }: Plain): void {
    if (!valid && !this.#valid) return;
    const known = this.#valid ? this.length : 0;
    this.#valid ??= new Growable(this.arena);
    const address = this.#valid.reserve(this.length + length);
    this.arena.heap.u8.fill(1, address + known, address + this.length + (valid ? 0 : length));
    if (valid) this.#valid.write(this.length, valid, length);
  }
}
