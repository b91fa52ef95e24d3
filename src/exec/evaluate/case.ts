import { isArrayType, type SqlType } from '../../base/types.ts';
import type { Case } from '../../expr/expression.ts';
import type { Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { PlainBuilder } from '../vectors/builder.ts';
import { maskAnd, maskNot, maskOr, toValid, trueRows, validRows, type Mask } from '../vectors/masks.ts';
import { flatten, sequence } from '../vectors/take.ts';
import { codedOf, flatOf, idsAt, type Flat, type Vector } from '../vectors/vector.ts';
import type { Compiler, Evaluator } from './evaluator.ts';
import { guard } from './guard.ts';
import { operandOf, type Operand } from './operand.ts';

interface Branch {
  readonly rows: Mask;
  readonly vector: Vector;
}

export function compileCase({ type, args }: Case, compiler: Compiler): Evaluator {
  const steps = args.map((arg, i) => {
    const isCondition = i % 2 === 0 && i < args.length - 1;
    return guard(arg, isCondition ? compiler.condition(arg, false) : compiler.value(arg), compiler.functions);
  });
  const combine = widthOf(type) > 0 && !isArrayType(type) ? blendValues : blendEntries;
  return (batch) => {
    const { length, arena } = batch;
    const branches: Branch[] = [];
    let pending: Mask = true;
    for (let i = 0; i + 1 < steps.length && pending !== false; i += 2) {
      const rows = maskAnd(pending, trueRows(steps[i](batch, pending), arena), length, arena);
      if (rows !== false) branches.push({ rows, vector: steps[i + 1](batch, rows) });
      pending = rows !== pending && maskAnd(pending, maskNot(rows, length, arena), length, arena);
    }
    if (pending !== false) branches.push({ rows: pending, vector: steps.at(-1)!(batch, pending) });
    return combine(type, branches, length, arena);
  };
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

/** Lays the branches' values end to end as a dictionary, a constant taking one entry, and blends the ids. */
function blendEntries(type: SqlType, branches: readonly Branch[], length: number, arena: Arena): Vector {
  const entries = new PlainBuilder(type, arena);
  const operands = branches.map(({ vector }): Operand => {
    const first = entries.length;
    entries.append(vector.kind === 'constant' ? vector.entry : flatten(vector, arena), arena);
    if (vector.kind !== 'constant') return { values: sequence(first, length, arena).address, step: 1, valid: 0 };
    return { values: arena.copyOf(new Int32Array(4).fill(first)), step: 0, valid: 0 };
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
