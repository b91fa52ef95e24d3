// Joins the branches of a CASE, each of which is right in its own rows, into one vector.
import { isArrayType, type SqlType, type Value } from '../../base/types.ts';
import type { Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import type { Batch } from '../vectors/batch.ts';
import { PlainBuilder } from '../vectors/builder.ts';
import { maskAnd, maskOr, toValid, validRows, type Mask } from '../vectors/masks.ts';
import { flatten, sequence, shifted, slice, widen } from '../vectors/take.ts';
import { codedOf, favoursEntries, flatOf, idsAt } from '../vectors/vector.ts';
import type { Constant, Dictionary, Flat, Plain, Vector } from '../vectors/vector.ts';
import { operandOf, type Operand } from './operand.ts';
import { MANY_BATCHES, successiveArenas } from './per-entry.ts';

export interface Branch {
  /** Its place among the operands. */
  readonly index: number;
  readonly rows: Mask;
  readonly vector: Vector;
}

type Blender = (branches: readonly Branch[], batch: Batch) => Vector;

/** A branch's constant or dictionary, and where its entries lie among those of all branches. */
interface Share {
  readonly source: Value | Dictionary;
  readonly first: number;
  readonly count: number;
}

export function blenderFor(type: SqlType, lasting: Arena): Blender {
  if (widthOf(type) === 0 || isArrayType(type)) return entryBlender(type, lasting);
  return (branches, { length, arena }) => blendValues(type, branches, length, arena);
}

function blendValues(type: SqlType, branches: readonly Branch[], length: number, arena: Arena): Vector {
  const present = branches.filter(({ vector }) => vector.kind !== 'constant' || vector.value !== null);
  if (present.length === 0) return branches[0].vector;

  const operands = present.map(({ vector }) => operandOf(vector, arena));
  let valid: Mask = true;
  if (present.length < branches.length || operands.some((operand) => operand.valid)) {
    valid = false;
    for (const { rows, vector } of present) {
      valid = maskOr(valid, maskAnd(rows, validRows(vector, arena), length, arena), length, arena);
    }
  }
  return flatOf(type, length, blendAll(widthOf(type), present, operands, length, arena), toValid(valid, length, arena));
}

/** While the branches give the same constants and dictionaries, one dictionary of them all serves every batch. */
function entryBlender(type: SqlType, parent: Arena): Blender {
  const nextArena = successiveArenas(parent);
  let shares = new Map<number, Share>();
  let joint: Dictionary;
  const isKnown = ({ index, vector }: Branch): boolean => Object.is(shares.get(index)?.source, sourceOf(vector));
  const lasts = (branch: Branch): boolean => {
    const { vector } = branch;
    if (vector.kind !== 'coded') return vector.kind === 'constant';
    return isKnown(branch) || (vector.dictionary.batches > 1 && favoursEntries(vector));
  };
  return (branches, batch) => {
    const { length, arena } = batch;
    if (!branches.every(lasts)) return blendRows(type, branches, length, arena);
    if (!branches.every(isKnown)) rejoin(branches, batch);
    const operands = branches.map(({ index, vector }): Operand => {
      const { first } = shares.get(index)!;
      if (vector.kind !== 'coded') return constantId(first, arena);
      return { values: shifted(idsAt(widen(vector.ids, arena), length), first, arena).address, step: 1, valid: 0 };
    });
    return codedOf(idsAt(blendAll(4, branches, operands, length, arena), length), joint);
  };

  /** Keeps the shares of the branches that this batch does not take. */
  function rejoin(branches: readonly Branch[], batch: Batch): void {
    const parts = new Map<number, [Share['source'], Plain]>();
    for (const [index, { source, first, count }] of shares) {
      parts.set(index, [source, slice(joint.entries, first, count) as Plain]);
    }
    for (const { index, vector } of branches) {
      const part = vector.kind === 'coded' ? vector.dictionary.entries : (vector as Constant).entry;
      parts.set(index, [sourceOf(vector), part]);
    }
    // Running out of memory below must leave no share of entries that are gone.
    shares = new Map();
    const entries = new PlainBuilder(type, nextArena(batch));
    const placed = Array.from(parts, ([index, [source, part]]): [number, Share] => {
      entries.append(part, batch.arena);
      return [index, { source, first: entries.length - part.length, count: part.length }];
    });
    const uses = branches.map(({ vector }) => (vector.kind === 'coded' ? vector.dictionary.batches : 0));
    joint = { entries: entries.build(), isSorted: false, batches: Math.max(MANY_BATCHES, ...uses) };
    shares = new Map(placed);
  }
}

function sourceOf(vector: Vector): Share['source'] {
  return vector.kind === 'coded' ? vector.dictionary : (vector as Constant).value;
}

function constantId(id: number, arena: Arena): Operand {
  return { values: arena.copyOf(new Int32Array(4).fill(id)), step: 0, valid: 0 };
}

/** Lays the branches' values end to end as a dictionary, a constant taking one entry, and blends the ids. */
function blendRows(type: SqlType, branches: readonly Branch[], length: number, arena: Arena): Vector {
  const entries = new PlainBuilder(type, arena);
  const operands = branches.map(({ vector }): Operand => {
    const first = entries.length;
    entries.append(vector.kind === 'constant' ? vector.entry : flatten(vector, arena), arena);
    if (vector.kind !== 'constant') return { values: sequence(first, length, arena).address, step: 1, valid: 0 };
    return constantId(first, arena);
  });
  const ids = idsAt(blendAll(4, branches, operands, length, arena), length);
  return codedOf(ids, { entries: entries.build(), isSorted: false, batches: 1 });
}

function blendAll(
  width: number,
  branches: readonly Branch[],
  operands: readonly Operand[],
  length: number,
  arena: Arena,
): Flat['values'] {
  let { values, step } = operands.at(-1)!;
  if (operands.length === 1 && step === 1) return values;
  const out = arena.allocate(length * width);
  if (operands.length === 1) arena.kernels.fill(values, width, length, out);
  for (let i = 0; i < operands.length - 1; i++) {
    arena.kernels.blend(
      width,
      branches[i].rows as number,
      operands[i].values,
      operands[i].step,
      values,
      step,
      length,
      out,
    );
    [values, step] = [out, 1];
  }
  return out;
}
