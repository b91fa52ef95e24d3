import type { Heap, Kernels } from './heap.ts';

/** Blocks of the heap that are freed together: a batch's, an operator's, a query's or a cached column's. */
export class Arena {
  readonly kernels: Kernels;
  readonly #addresses: number[] = [];
  readonly #sizes: number[] = [];
  readonly #cleanups: (() => void)[] = [];

  constructor(readonly heap: Heap) {
    this.kernels = heap.kernels;
  }

  /** The block's content is undefined. */
  allocate(bytes: number): number {
    const address = this.heap.allocate(bytes);
    this.#addresses.push(address);
    this.#sizes.push(bytes);
    return address;
  }

  filled(bytes: number, byte: number): number {
    const address = this.allocate(bytes);
    this.heap.u8.fill(byte, address, address + bytes);
    return address;
  }

  /** Copies in an array that is not a view of the heap. */
  copyOf({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = this.allocate(byteLength);
    this.heap.u8.set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  /** Frees one block ahead of the rest. */
  release(address: number): void {
    const index = this.#addresses.lastIndexOf(address);
    this.heap.free(this.#addresses.splice(index, 1)[0], this.#sizes.splice(index, 1)[0]);
  }

  /** An arena that can be reset by itself, and is at the latest with this one. */
  child(): Arena {
    const child = new Arena(this.heap);
    this.onReset(() => child.reset());
    return child;
  }

  onReset(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  /** Frees everything. The arena can be used again. */
  reset(): void {
    while (this.#cleanups.length > 0) this.#cleanups.pop()!();
    while (this.#addresses.length > 0) this.heap.free(this.#addresses.pop()!, this.#sizes.pop()!);
  }
}

/** A block that keeps its content as it grows, and may move when it does. */
export class Growable {
  address: number = 0;
  #capacity = 0;

  constructor(private readonly arena: Arena) {}

  reserve(bytes: number): number {
    if (bytes <= this.#capacity && this.address) return this.address;
    const capacity = Math.max(bytes, this.#capacity * 2);
    const address = this.arena.allocate(capacity);
    if (this.address) {
      this.arena.heap.u8.copyWithin(address, this.address, this.address + this.#capacity);
      this.arena.release(this.address);
    }
    this.#capacity = capacity;
    return (this.address = address);
  }

  /** Copies `bytes` from elsewhere in the heap to the given place. */
  write(place: number, from: number, bytes: number): void {
    const to = this.reserve(place + bytes) + place;
    this.arena.heap.u8.copyWithin(to, from, from + bytes);
  }
}
