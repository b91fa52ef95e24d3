import { TastevinError } from '../../base/errors.ts';
import { caseOf, connective, isLiteral, literal } from '../../expr/build.ts';
import type { Expr, Literal, Operation } from '../../expr/expression.ts';
import type { FunctionRuntime } from '../../functions/runtime.ts';

/** Computes the parts of expressions that read no column, and has each call check its constant arguments. */
export class Folder {
  private readonly results = new WeakMap<Expr, Expr>();

  constructor(private readonly functions: FunctionRuntime) {}

  /** Where `mayBeSkipped`, a constant that fails is left for the executor, to raise if a row needs it. */
  fold(expr: Expr, mayBeSkipped: boolean): Expr {
    if (!('args' in expr)) return expr;
    let result = this.results.get(expr);
    if (!result) {
      result = this.foldNode(expr, mayBeSkipped);
      this.results.set(expr, result).set(result, result);
    }
    return result;
  }

  private foldNode(expr: Extract<Expr, { args: unknown }>, mayBeSkipped: boolean): Expr {
    const args = expr.args.map((arg, i) => this.fold(arg, mayBeSkipped || (expr.kind === 'case' && i > 0)));
    switch (expr.kind) {
      case 'and':
      case 'or':
        return connective(expr.kind, args);
      case 'case':
        return caseOf(args);
      case 'anyElement':
        return { ...expr, predicate: this.fold(expr.predicate, mayBeSkipped), args: [args[0]] };
      default:
        return this.compute({ ...expr, args } as Operation, mayBeSkipped);
    }
  }

  private compute(operation: Operation, mayBeSkipped: boolean): Expr {
    const { apply, seesNulls, isDeterministic } = this.functions.bodyOf(operation);
    const args: readonly Expr[] = operation.args;
    if (!seesNulls && args.some((arg) => isLiteral(arg, null))) return literal(operation.type, null);
    if (!isDeterministic || !args.every((arg): arg is Literal => arg.kind === 'literal')) return operation;
    try {
      return literal(operation.type, apply(args.map(({ value }) => value)));
    } catch (error) {
      if (mayBeSkipped && error instanceof TastevinError) return operation;
      throw error;
    }
  }
}
