import type { Expr } from '../../expr/expression.ts';
import { checkNesting, checkSize } from '../../sql/limits.ts';
import type { Span } from '../../sql/syntax.ts';

interface Extent {
  readonly size: number;
  readonly depth: number;
}

const LEAF: Extent = { size: 1, depth: 0 };

/** Bounds a query's bound expressions. One call may become several nodes, and some, such as ABS, repeat an operand. */
export class SizeBudget {
  private readonly extents = new WeakMap<Expr, Extent>();
  private spent = 0;

  /** Refuses an expression that is too deep, or would not fit in what is left. */
  check(expr: Expr, span: Span): void {
    const { size, depth } = this.extentOf(expr);
    checkNesting(depth, span);
    checkSize(this.spent + size, span);
  }

  /** For an expression that goes in the plan. */
  spend(expr: Expr, span: Span): void {
    this.check(expr, span);
    this.spent += this.extentOf(expr).size;
  }

  private extentOf(expr: Expr): Extent {
    if (!('args' in expr)) return LEAF;
    const known = this.extents.get(expr);
    if (known) return known;
    const extent = { size: expr.kind === 'in' ? expr.values.length : 1, depth: 1 };
    for (const part of expr.kind === 'anyElement' ? [expr.predicate, ...expr.args] : expr.args) {
      const { size, depth } = this.extentOf(part);
      extent.size += size;
      extent.depth = Math.max(extent.depth, depth + 1);
    }
    this.extents.set(expr, extent);
    return extent;
  }
}
