import { arrayOf, type DataType, type Scalar } from '../base/types.ts';
import { fixedArrayFor, ID_ARRAYS, idBytesFor, type Column, type IdArray } from '../vector/column.ts';
import { entriesToScalars } from '../vector/values.ts';
import { MAX_SMALL_DICTIONARY, PAIR_BYTES } from './assembly/codes.ts';
import type { BuilderHeap } from './builder-heap.ts';
import type { ListRows } from './list-rows.ts';
import type { BuiltColumn } from './metadata.ts';
import { typeCode, type Slots } from './slots.ts';

export interface ColumnOptions {
  readonly name: string;
  /** That of the slots, or INT for LONG slots that all fit. */
  readonly type: DataType;
  readonly defaultValue: Scalar;
  readonly keepsNulls: boolean;
  readonly isRaw: boolean;
  /** Makes a dictionary even of values that are nearly all distinct. */
  readonly needsDictionary?: boolean;
}

type Entries = Pick<Column, 'values' | 'offsets'>;

interface Encoded {
  readonly entries: Entries;
  readonly ids?: IdArray;
  readonly cardinality?: number;
  /** The least and the greatest value. */
  readonly bounds?: Entries;
  readonly isSorted: boolean;
}

/** Past this share of distinct values, a large dictionary saves neither room nor work. */
const NEARLY_UNIQUE = 0.8;
export const MAX_BOUND_BYTES = 512;

/** Lays out slots as a stored column, which uses them up. Also counts the nulls that it does not record. */
export function buildColumn(
  slots: Slots,
  options: ColumnOptions,
  lists?: ListRows,
): { column: BuiltColumn; defaultedCount: number } {
  const { heap } = slots;
  const { wasm } = heap;
  const { name, type, keepsNulls } = options;
  const length = (lists ?? slots).count;
  // This may allocate what must outlive the mark.
  slots.set(slots.count, options.defaultValue);
  const mark = wasm.heapTop();

  const bits = wasm.allocate(length >> 3);
  const missingCount = wasm.packBits(lists?.presence() ?? slots.present, length, bits);
  const nullCount = keepsNulls ? missingCount : 0;
  if (missingCount > 0) wasm.fillNulls(slots.address, slots.present, slots.count, !keepsNulls);
  const validity = nullCount > 0 ? heap.copyOut(Uint8Array, bits, (length + 7) >> 3) : undefined;
  const encode = slots.table ? encodeTexts : encodeNumbers;
  const { entries, ids, cardinality, bounds, isSorted } = encode(
    slots,
    options,
    options.needsDictionary ?? lists !== undefined,
    nullCount < length,
  );
  wasm.releaseTo(mark);

  const [min, max] = bounds ? entriesToScalars({ type, ...bounds }) : [];
  const data: Column = {
    type: lists ? arrayOf(type) : type,
    length,
    ...entries,
    ids,
    listOffsets: lists?.offsets,
    validity,
  };
  const encoding = ids || options.isRaw ? { cardinality } : { isNearlyUnique: true };
  return {
    column: { name, data, ...encoding, nullCount, min, max, isSorted: isSorted && !lists },
    defaultedCount: missingCount - nullCount,
  };
}

function encodeNumbers(slots: Slots, { type, isRaw }: ColumnOptions, isForced: boolean, hasValues: boolean): Encoded {
  const { heap, address, count } = slots;
  const { wasm } = heap;
  const write = (keys: number, stride: number, length: number): Entries => {
    const Values = fixedArrayFor(type)!;
    const out = wasm.allocate(length * Values.BYTES_PER_ELEMENT);
    wasm.writeNumbers(typeCode(type), keys, stride, length, out);
    return { values: heap.copyOut(Values, out, length) };
  };
  const boundKeys = wasm.allocate(16);
  const isSorted = Boolean(wasm.makeKeys(typeCode(type), address, slots.present, count, boundKeys));
  const facts = { isSorted, bounds: hasValues ? write(boundKeys, 8, 2) : undefined };

  if (isForced || !isRaw) {
    const [pairs, ids] = [wasm.allocate(count * PAIR_BYTES), wasm.allocate(4 * count)];
    const isFloat = type === 'FLOAT' || type === 'DOUBLE';
    let cardinality = isFloat ? -1 : wasm.numberCloseKeys(address, count, boundKeys, pairs, ids);
    if (cardinality < 0) cardinality = wasm.numberFewKeys(address, count, pairs, ids);
    if (cardinality < 0 && (isForced || (!isFloat && isWorthDictionary(wasm.countHashes(address, count), count)))) {
      cardinality = wasm.numberManyKeys(address, count, pairs, ids);
    }
    if (cardinality > 0 && (isForced || isWorthDictionary(cardinality, count))) {
      const entries = write(pairs, PAIR_BYTES, cardinality);
      return { ...facts, entries, cardinality, ids: narrowIds(heap, ids, count, cardinality) };
    }
  }
  return { ...facts, entries: write(address, 8, count) };
}

function encodeTexts(slots: Slots, { type, isRaw }: ColumnOptions, isForced: boolean, hasValues: boolean): Encoded {
  const { heap, table, address, present, count } = slots;
  const { wasm } = heap;
  const [pairs, ids] = [wasm.allocate(wasm.tableSize(table) * PAIR_BYTES), wasm.allocate(4 * count)];
  const write = (picks: number, length: number): Required<Entries> => {
    const offsets = wasm.allocate(4 * (length + 1));
    const size = wasm.writeTextOffsets(pairs, picks, length, offsets);
    const out = wasm.allocate(size);
    wasm.writeTexts(pairs, picks, length, offsets, out);
    return {
      values: heap.copyOut(Uint8Array, out, size),
      offsets: heap.copyOut(Int32Array, offsets, length + 1),
    };
  };
  const cardinality = wasm.numberTexts(typeCode(type), table, address, count, pairs, ids);
  const boundIds = wasm.allocate(8);
  wasm.findIdBounds(ids, present, count, cardinality, boundIds);
  const isSorted = Boolean(wasm.neverDecrease(ids, count));
  const bounds = hasValues ? write(boundIds, 2) : undefined;
  const isShort = bounds && Math.max(bounds.offsets[1], bounds.offsets[2] - bounds.offsets[1]) <= MAX_BOUND_BYTES;
  const facts = { isSorted, bounds: isShort ? bounds : undefined };

  if (!isForced && (isRaw || !isWorthDictionary(cardinality, count))) return { ...facts, entries: write(ids, count) };
  return { ...facts, entries: write(0, cardinality), cardinality, ids: narrowIds(heap, ids, count, cardinality) };
}

function isWorthDictionary(cardinality: number, count: number): boolean {
  return cardinality <= MAX_SMALL_DICTIONARY || cardinality <= NEARLY_UNIQUE * count;
}

function narrowIds(heap: BuilderHeap, ids: number, count: number, cardinality: number): IdArray {
  const width = idBytesFor(cardinality);
  if (width < 4) heap.wasm.narrowIds(ids, count, width);
  return heap.copyOut<IdArray>(ID_ARRAYS[width], ids, count);
}
