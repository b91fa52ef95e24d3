import { isArrayType } from '../../base/types.ts';
import type { Expr } from '../../expr/expression.ts';
import { errorAt, placed } from '../../sql/place.ts';
import { findCalls, type CallSyntax, type Name, type Span, type Syntax } from '../../sql/syntax.ts';
import type { QueryContext } from './context.ts';
import { Correlation } from './correlation.ts';
import { ExpressionBinder, needsJoin, type Scope } from './expression.ts';
import { bindLookUp } from './look-up.ts';
import { Rows } from './rows.ts';
import { rowScope } from './scope.ts';
import type { Source } from './source.ts';
import { Subquery } from './subquery.ts';

/** Binds expressions over some rows, and joins the rows with the subqueries that it meets. */
export class RowBinder extends ExpressionBinder {
  constructor(
    private readonly source: Source,
    private readonly query: QueryContext,
    scope: Scope = rowScope(source, query),
    readonly rows: Rows = new Rows(source.plan),
  ) {
    super(query, { ...scope, joined: (call) => this.bindJoined(call) });
  }

  /** Keeps the rows that pass. Terms that need no join come first, and IN and EXISTS become joins that drop rows. */
  filter(condition: Syntax, clause: string): void {
    const terms = termsOf(condition);
    const joining = new Set(terms.filter((term) => findCalls([term], needsJoin).length > 0));
    this.rows.filter(terms.flatMap((term) => (joining.has(term) ? [] : [this.bindCondition(term, clause)])));
    for (const term of joining) {
      const isNegated = term.kind === 'call' && term.name === 'not' && term.args.length === 1;
      const test = isNegated ? term.args[0] : term;
      if (test.kind !== 'call' || !test.query || test.name === 'select')
        this.rows.filter([this.bindCondition(term, clause)]);
      else placed(test, () => this.subquery(test).filter(isNegated));
      this.query.budget.checkPlan(this.rows.plan, term);
    }
  }

  /** For a subquery that may read these rows. */
  correlation(span: Span): Correlation {
    const find = (name: Name, wantsNulls: boolean): Expr | undefined =>
      this.source.owns(name) ? this.bind(name, wantsNulls) : undefined;
    return new Correlation(this.rows, find, this.query, span);
  }

  private bindJoined(call: CallSyntax): Expr {
    const result = call.query ? this.subquery(call).value() : bindLookUp(call, this, this.rows, this.query);
    this.query.budget.checkPlan(this.rows.plan, call);
    return result;
  }

  private subquery(call: CallSyntax): Subquery {
    const operands = call.args.map((arg) => this.bind(arg));
    const correlation = this.correlation(call);
    const { plan, columns } = this.query.bindQuery(call.query!, correlation.context);
    const wanted = Math.max(1, operands.length);
    if (call.name !== 'exists' && columns.length !== wanted) {
      const count = wanted === 1 ? 'one column' : `${wanted} columns`;
      const message = `This subquery must give ${count}, but gives ${columns.length}.`;
      throw errorAt(call.query!, 'SQL_VALIDATION', message);
    }
    if (operands.length > 1 && call.name !== '=')
      throw errorAt(call, 'SQL_VALIDATION', 'A row of values can only be compared with a subquery by IN.');
    if (operands.some(({ type }, i) => isArrayType(type) || isArrayType(columns[i].type))) {
      throw errorAt(
        call,
        'SQL_VALIDATION',
        'A multi-value column cannot be compared with a subquery. Use UNNEST first.',
      );
    }
    return new Subquery(call.name, operands, plan, this.rows, correlation);
  }
}

function termsOf(condition: Syntax): readonly Syntax[] {
  const isAnd = condition.kind === 'call' && condition.name === 'and' && condition.args.length > 1;
  return isAnd ? condition.args.flatMap(termsOf) : [condition];
}
