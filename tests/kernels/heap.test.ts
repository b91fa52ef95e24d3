import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Arena, Growable } from '../../src/kernels/arena.ts';
import { Heap } from '../../src/kernels/heap.ts';

const BUDGET = 4 * 2 ** 20;

test('blocks never overlap, and freeing them all leaves room for one of nearly the whole budget', async () => {
  const heap = await Heap.create(BUDGET);
  const steps = fc.array(fc.tuple(fc.nat(20_000), fc.boolean()), { maxLength: 60 });
  const property = fc.property(steps, (script) => {
    const blocks: { address: number; bytes: number; mark: number }[] = [];
    for (const [mark, [bytes, frees]] of script.entries()) {
      const address = heap.allocate(bytes);
      heap.u8.fill(mark, address, address + bytes);
      blocks.push({ address, bytes, mark });
      for (const gone of frees ? blocks.splice(bytes % blocks.length, 1) : []) heap.free(gone.address, gone.bytes);
    }
    for (const { address, bytes, mark } of blocks) {
      expect(heap.u8.subarray(address, address + bytes).every((byte) => byte === mark)).toBe(true);
      heap.free(address, bytes);
    }
    expect(heap.usedBytes).toBe(0);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
  expect(heap.allocate(BUDGET - 2 ** 17)).toBeGreaterThan(0);
});

test('a full heap asks for room before it refuses', async () => {
  const heap = await Heap.create(BUDGET);
  const cached = new Arena(heap);
  cached.allocate(3 * 2 ** 20);
  expect(() => heap.allocate(2 * 2 ** 20)).toThrow('memoryBudget');
  heap.reclaim = () => (cached.reset(), true);
  expect(heap.allocate(2 * 2 ** 20)).toBeGreaterThan(0);
});

test('a growable block keeps its content as it moves', async () => {
  const arena = new Arena(await Heap.create(BUDGET));
  const block = new Growable(arena);
  for (let at = 0; at < 1000; at++) block.write(at * 4, arena.copyOf(Int32Array.of(at)), 4);
  const first = block.address >> 2;
  expect([...arena.heap.i32.subarray(first, first + 1000)]).toEqual(Array.from({ length: 1000 }, (_, at) => at));
});
