import { operandsOf, type Expr } from '../../expr/expression.ts';
import { checkSize } from '../../sql/limits.ts';
import type { Span } from '../../sql/syntax.ts';

/** Bounds a query's bound expressions. Functions such as ABS repeat an operand, so nesting them multiplies. */
export class SizeBudget {
  private readonly sizes = new WeakMap<Expr, number>();
  private spent = 0;

  /** Refuses an expression that would not fit in what is left. */
  check(expr: Expr, span: Span): void {
    checkSize(this.spent + this.sizeOf(expr), span);
  }

  /** For an expression that goes in the plan. */
  spend(expr: Expr, span: Span): void {
    this.check(expr, span);
    this.spent += this.sizeOf(expr);
  }

  private sizeOf(expr: Expr): number {
    if (!('args' in expr)) return 1;
    const size = this.sizes.get(expr) ?? operandsOf(expr).reduce((sum, operand) => sum + this.sizeOf(operand), 1);
    this.sizes.set(expr, size);
    return size;
  }
}
