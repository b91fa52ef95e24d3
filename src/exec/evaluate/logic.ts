import type { Connective, Expr, Not } from '../../expr/expression.ts';
import type { Arena } from '../../kernels/arena.ts';
import type { Batch } from '../vectors/batch.ts';
import { bytesOf, maskAnd, maskNot, maskOr, toValid, trueRows, validRows, type Mask } from '../vectors/masks.ts';
import { constantOf } from '../vectors/columns.ts';
import { flatOf, type Vector } from '../vectors/vector.ts';
import { soleColumn, type Compiler, type Evaluator } from './evaluator.ts';
import { guard, type Guarded } from './guard.ts';

/** A BOOLEAN vector. `holds` may be anything in the rows that are null. */
export function booleans(holds: Mask, valid: Mask, length: number, arena: Arena): Vector {
  if (typeof holds === 'boolean' && valid === true) return constantOf('BOOLEAN', holds, length, arena);
  return flatOf('BOOLEAN', length, bytesOf(holds, length, arena), toValid(valid, length, arena));
}

export function compileLogic(expr: Connective | Not, keepsNulls: boolean, compiler: Compiler): Evaluator {
  if (expr.kind === 'not') return negate(compiler.condition(expr.args[0], true));
  const operands = joinByColumn(expr, compiler).map((operand) =>
    guard(operand, compiler.condition(operand, keepsNulls), compiler.functions),
  );
  return (batch) => (expr.kind === 'and' ? all : any)(operands, keepsNulls, batch);
}

/** Neighbouring tests of one column, such as the halves of a BETWEEN, become one pass over its ids. */
function joinByColumn(expr: Connective, { functions }: Compiler): readonly Expr[] {
  const runs: { column: number | undefined; args: Expr[] }[] = [];
  for (const operand of expr.args) {
    const column = soleColumn(operand, functions);
    const last = runs.at(-1);
    if (column !== undefined && last?.column === column) last.args.push(operand);
    else runs.push({ column, args: [operand] });
  }
  if (runs.length === 1) return expr.args;
  return runs.map(({ args }) => (args.length === 1 ? args[0] : { ...expr, args }));
}

function negate(operand: Evaluator): Evaluator {
  return (batch) => {
    const { length, arena } = batch;
    const vector = operand(batch);
    return booleans(maskNot(trueRows(vector, arena), length, arena), validRows(vector, arena), length, arena);
  };
}

function all(operands: readonly Guarded[], keepsNulls: boolean, batch: Batch): Vector {
  const { length, arena } = batch;
  let notFalse: Mask = true;
  let allValid: Mask = true;
  for (let i = 0; i < operands.length && notFalse !== false; i++) {
    const vector: Vector = operands[i](batch, notFalse);
    const valid = keepsNulls ? validRows(vector, arena) : true;
    const passes = maskOr(trueRows(vector, arena), maskNot(valid, length, arena), length, arena);
    notFalse = maskAnd(notFalse, passes, length, arena);
    allValid = maskAnd(allValid, valid, length, arena);
  }
  const valid = allValid === true || maskOr(allValid, maskNot(notFalse, length, arena), length, arena);
  return booleans(notFalse, valid, length, arena);
}

function any(operands: readonly Guarded[], keepsNulls: boolean, batch: Batch): Vector {
  const { length, arena } = batch;
  let holds: Mask = false;
  let allValid: Mask = true;
  for (let i = 0; i < operands.length && holds !== true; i++) {
    const vector: Vector = operands[i](batch, maskNot(holds, length, arena));
    holds = maskOr(holds, trueRows(vector, arena), length, arena);
    if (keepsNulls) allValid = maskAnd(allValid, validRows(vector, arena), length, arena);
  }
  return booleans(holds, maskOr(allValid, holds, length, arena), length, arena);
}
