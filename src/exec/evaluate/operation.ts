import { TastevinError } from '../../base/errors.ts';
import { isArrayType, type SqlType, type Value } from '../../base/types.ts';
import type { Operation } from '../../expr/expression.ts';
import type { ScalarBody } from '../../functions/runtime.ts';
import type { Arena } from '../../kernels/arena.ts';
import { widthOf } from '../../kernels/lanes.ts';
import { Batch } from '../vectors/batch.ts';
import { PlainBuilder } from '../vectors/builder.ts';
import { constantOf, readValues, writeValues } from '../vectors/columns.ts';
import { slice } from '../vectors/take.ts';
import type { Constant, Vector } from '../vectors/vector.ts';
import type { Compiler, Evaluator } from './evaluator.ts';
import { kernelFor } from './kernel-operations.ts';
import { perEntry } from './per-entry.ts';

/** So few values die young, which costs the garbage collector nothing. Runs of ASCII also decode much sooner. */
const ROWS_AT_ONCE = 2048;
/** The most characters, bytes or elements in their results, which are held outside the heap and its budget. */
const MOST_EXTENT = 2 ** 28;

/**
 * An operation runs as a kernel if it has one, and else as its JavaScript body. The body also takes over a batch on
 * which the kernel fails, so that errors are worded in one place.
 */
export function compileOperation(operation: Operation, compiler: Compiler): Evaluator {
  const operands = operation.args.map((arg) => compiler.value(arg));
  const kernel = kernelFor(operation, compiler.arena);
  const body = compiler.functions.bodyOf(operation);
  const varying = operation.args.filter((arg) => arg.kind !== 'literal');
  if (varying.length !== 1 || varying[0].kind === 'column' || !body.isDeterministic) return onOperands(operands);

  // A computed operand may come out coded, though it is no function of one coded column.
  const at = operation.args.indexOf(varying[0]);
  const ofOperand = perEntry(0, onOperands(operands.with(at, (batch) => batch.column(0))), compiler.arena);
  return (batch) => ofOperand(Batch.over([operands[at](batch)], 0, batch.length, batch.arena));

  function onOperands(evaluators: readonly Evaluator[]): Evaluator {
    return (batch) => {
      const { length, arena } = batch;
      const args = evaluators.map((evaluate) => evaluate(batch));
      if (!body.seesNulls && args.some((arg) => arg.kind === 'constant' && arg.value === null)) {
        return constantOf(operation.type, null, length, arena);
      }
      const staysConstant = operation.kind === 'call' && args.every((arg) => arg.kind === 'constant');
      return (
        (staysConstant ? undefined : kernel?.(args, length, arena)) ??
        applyBody(body, operation.type, args, length, arena)
      );
    };
  }
}

function applyBody(body: ScalarBody, type: SqlType, args: readonly Vector[], length: number, arena: Arena): Vector {
  if (body.isDeterministic && args.every((arg): arg is Constant => arg.kind === 'constant')) {
    return constantOf(type, body.apply(args.map((arg) => arg.value)), length, arena);
  }
  if (length <= ROWS_AT_ONCE) return writeValues(type, applyToRows(body, type, args, length, arena), arena);

  const results = new PlainBuilder(type, arena);
  const scratch = arena.child();
  for (let start = 0; start < length; start += ROWS_AT_ONCE) {
    const count = Math.min(ROWS_AT_ONCE, length - start);
    const some = args.map((arg) => slice(arg, start, count));
    results.append(writeValues(type, applyToRows(body, type, some, count, scratch), scratch), scratch);
    scratch.reset();
  }
  return results.build();
}

function applyToRows(body: ScalarBody, type: SqlType, args: readonly Vector[], length: number, arena: Arena): Value[] {
  const row = args.map((arg) => (arg.kind === 'constant' ? arg.value : null));
  const varying = args.flatMap((arg, index) => (arg.kind === 'constant' ? [] : [index]));
  const columns = varying.map((index) => readValues(args[index], arena));
  const results = new Array<Value>(length);
  const isVariable = widthOf(type) === 0 || isArrayType(type);
  let extent = 0;
  for (let i = 0; i < length; i++) {
    let hasNull = false;
    for (let c = 0; c < columns.length; c++) {
      const value = columns[c][i];
      row[varying[c]] = value;
      if (value === null) hasNull = true;
    }
    const result = (results[i] = hasNull && !body.seesNulls ? null : body.apply(row));
    if (isVariable && result !== null && (extent += (result as string).length) > MOST_EXTENT) throw tooLong();
  }
  return results;
}

function tooLong(): TastevinError {
  return new TastevinError(
    'LIMIT_EXCEEDED',
    'An expression gives more than 256 MiB for one batch of rows. Filter the rows, or make its values shorter.',
  );
}
