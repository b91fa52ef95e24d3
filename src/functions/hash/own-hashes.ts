import { instantiateWasm, WASM_PAGE_BYTES, WASM_RESERVED_BYTES } from '../../base/wasm.ts';
import { WASM_BASE64, type WasmExports } from './wasm.generated.ts';

/** MD2 pads its input in place. */
const SLACK_BYTES = 32;

/** The hashes that hash-wasm lacks. */
export class OwnHashes {
  private constructor(
    readonly wasm: WasmExports,
    private readonly memory: WebAssembly.Memory,
  ) {}

  static async create(): Promise<OwnHashes> {
    const memory = new WebAssembly.Memory({ initial: WASM_RESERVED_BYTES / WASM_PAGE_BYTES });
    return new OwnHashes(await instantiateWasm<WasmExports>(WASM_BASE64, memory), memory);
  }

  /** Copies an input in, and gives its address and length. */
  put(bytes: Uint8Array): [at: number, length: number] {
    const lacking = WASM_RESERVED_BYTES + bytes.length + SLACK_BYTES - this.memory.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / WASM_PAGE_BYTES));
    new Uint8Array(this.memory.buffer).set(bytes, WASM_RESERVED_BYTES);
    return [WASM_RESERVED_BYTES, bytes.length];
  }

  /** Runs a 128-bit hash, and gives its two little-endian halves. */
  wide(name: 'md2' | 'murmur3Wide' | 'murmur3Draft' | 'cityWide', bytes: Uint8Array, seed = 0): Uint8Array {
    this.wasm[name](...this.put(bytes), seed);
    return new Uint8Array(this.memory.buffer, this.wasm.wideAddress(), 16).slice();
  }
}
