import type { Case } from '../../expr/expression.ts';
import { maskAnd, maskNot, trueRows, type Mask } from '../vectors/masks.ts';
import { blenderFor, type Branch } from './blend.ts';
import type { Compiler, Evaluator } from './evaluator.ts';
import { guard } from './guard.ts';

export function compileCase({ type, args }: Case, compiler: Compiler): Evaluator {
  const steps = args.map((arg, i) => {
    const isCondition = i % 2 === 0 && i < args.length - 1;
    return guard(arg, isCondition ? compiler.condition(arg, false) : compiler.value(arg), compiler.functions);
  });
  const blend = blenderFor(type, compiler.arena);
  return (batch) => {
    const { length, arena } = batch;
    const branches: Branch[] = [];
    let pending: Mask = true;
    for (let i = 0; i + 1 < steps.length && pending !== false; i += 2) {
      const rows = maskAnd(pending, trueRows(steps[i](batch, pending), arena), length, arena);
      if (rows !== false) branches.push({ index: i + 1, rows, vector: steps[i + 1](batch, rows) });
      pending = rows !== pending && maskAnd(pending, maskNot(rows, length, arena), length, arena);
    }
    if (pending !== false)
      branches.push({ index: steps.length - 1, rows: pending, vector: steps.at(-1)!(batch, pending) });
    return blend(branches, batch);
  };
}
