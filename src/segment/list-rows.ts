import type { Slots } from './slots.ts';

/** Groups slots into the rows of a multi-value column. A null row holds one slot, which is null. */
export class ListRows {
  count: number = 0;
  #offsets = new Int32Array(1024);

  constructor(readonly elements: Slots) {}

  get offsets(): Int32Array {
    return this.#offsets.subarray(0, this.count + 1);
  }

  /**
   * Makes rows of the slots appended since the last call, at least one for each row; `ends` counts from the first of
   * them. Null elements are dropped, and so is all of a row in `spoiled`.
   */
  close(ends: Int32Array, spoiled: ReadonlySet<number>): void {
    this.#reserve(this.count + ends.length + 1);
    const { elements } = this;
    const first = this.#offsets[this.count];
    const slots = new BigInt64Array(elements.heap.buffer, elements.address + 8 * first, elements.count - first);
    const present = new Uint8Array(elements.heap.buffer, elements.present + first, slots.length);
    let kept = 0;
    for (let row = 0, start = 0; row < ends.length; start = ends[row++]) {
      const keptBefore = kept;
      const end = spoiled.has(row) ? start : ends[row];
      for (let at = start; at < end; at++) {
        if (!present[at]) continue;
        if (kept < at) slots[kept] = slots[at];
        present[kept++] = 1;
      }
      if (kept === keptBefore) present[kept++] = 0;
      this.#offsets[++this.count] = first + kept;
    }
    elements.count = first + kept;
  }

  /** The address of a presence byte for each row. */
  presence(): number {
    const { heap, present } = this.elements;
    const address = heap.wasm.allocate(this.count);
    const bytes = new Uint8Array(heap.buffer);
    for (let row = 0; row < this.count; row++) bytes[address + row] = bytes[present + this.#offsets[row]];
    return address;
  }

  #reserve(length: number): void {
    if (length <= this.#offsets.length) return;
    const offsets = new Int32Array(2 * length);
    offsets.set(this.#offsets);
    this.#offsets = offsets;
  }
}
