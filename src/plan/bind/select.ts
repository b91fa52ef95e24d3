import { quoteName } from '../../base/sql-names.ts';
import { elementType } from '../../base/types.ts';
import { column } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import { errorAt } from '../../sql/place.ts';
import type { Select, Syntax } from '../../sql/syntax.ts';
import type { Plan } from '../plan.ts';
import { Aggregates } from './aggregates.ts';
import { nameColumns } from './column-names.ts';
import type { QueryContext } from './context.ts';
import { ExpressionBinder, type Scope } from './expression.ts';
import { SelectList } from './select-list.ts';
import type { Source } from './source.ts';
import { SyntaxIds } from './syntax-ids.ts';

/** A SELECT up to its last step: the rows, and what is computed from them to be shown or sorted by. */
export interface BoundSelect {
  readonly input: Plan;
  readonly names: readonly string[];
  readonly outputs: readonly Expr[];
  readonly sortValues: readonly Expr[];
}

export function bindSelect(
  select: Select,
  orderBy: readonly Syntax[],
  source: Source,
  context: QueryContext,
): BoundSelect {
  const ids = new SyntaxIds(source, context.functions);
  const list = new SelectList(select.items, source, ids, context.functions);
  const values = list.items.map(({ value }) => value);
  const order = orderBy.map((value) => list.inOrderBy(value));
  const rows = new ExpressionBinder(context, rowScope(source, list));
  let plan = source.plan;
  if (select.where) plan = { kind: 'filter', input: plan, predicate: rows.bindCondition(select.where, 'WHERE') };

  const isGrouped = !!(select.groupBy ?? select.having) || [...values, ...order].some((one) => list.hasAggregate(one));
  const groups = new Keys(
    (select.groupBy ?? []).map((key) => list.inGroupBy(key)),
    ids,
    (key) => rows.bind(key),
  );
  const aggregates = new Aggregates(groups.exprs.length, rows, context);
  const binder = isGrouped ? new ExpressionBinder(context, groupScope(source, groups, aggregates)) : rows;
  const outputs = values.map((value) => binder.bind(value));
  const boundAs = (part: Syntax): Expr | undefined => binder.boundAs(part) ?? rows.boundAs(part);
  const names = nameColumns(list.items, source, boundAs, aggregates, context);
  if (isGrouped) {
    // ORDER BY may still add to the list of aggregations.
    plan = { kind: 'aggregate', input: plan, keys: groups.exprs, aggregations: aggregates.list };
    if (select.having) {
      plan = { kind: 'filter', input: plan, predicate: binder.bindCondition(list.inHaving(select.having), 'HAVING') };
    }
  }
  if (!select.isDistinct) return { input: plan, names, outputs, sortValues: order.map((value) => binder.bind(value)) };

  const distinct = new Keys(values, ids, (_, position) => outputs[position]);
  const afterDistinct = new ExpressionBinder(context, distinctScope(source, distinct));
  return {
    input: { kind: 'aggregate', input: plan, keys: distinct.exprs, aggregations: [] },
    names,
    outputs: values.map((value) => distinct.columnOf(value)!),
    sortValues: order.map((value) => afterDistinct.bind(value)),
  };
}

/** The keys of an Aggregate node, each once. */
class Keys {
  readonly exprs: Expr[] = [];
  private readonly columns = new Map<number, Expr>();

  constructor(
    written: readonly Syntax[],
    private readonly ids: SyntaxIds,
    bind: (key: Syntax, position: number) => Expr,
  ) {
    written.forEach((key, position) => {
      if (this.columnOf(key)) return;
      const expr = bind(key, position);
      const held = column(elementType(expr.type), this.exprs.push(expr) - 1);
      // A constant stays one above the node, where a function may need it so.
      this.columns.set(ids.of(key), expr.kind === 'literal' && expr.type === held.type ? expr : held);
    });
  }

  columnOf(syntax: Syntax): Expr | undefined {
    return this.columns.get(this.ids.of(syntax));
  }
}

function rowScope(source: Source, list: SelectList): Scope {
  return {
    column(name, wantsNulls) {
      if (source.candidates(name).length === 0 && list.hasAlias(name)) {
        const message = `${name.parts[0]} is an alias, which cannot be used here. Repeat its expression.`;
        throw errorAt(name, 'UNKNOWN_COLUMN', message);
      }
      return source.resolve(name)[wantsNulls ? 'withNulls' : 'value'];
    },
    aggregate(call) {
      const message = `${call.name} is an aggregate, which cannot be used here. Use HAVING, or a subquery in FROM.`;
      throw errorAt(call, 'SQL_VALIDATION', message);
    },
  };
}

function groupScope(source: Source, keys: Keys, aggregates: Aggregates): Scope {
  return {
    computed: (syntax) => keys.columnOf(syntax),
    column(name) {
      const written = quoteName(source.resolve(name).name);
      const message = `${written} can differ within a group. Add it to GROUP BY, or use an aggregate such as MAX.`;
      throw errorAt(name, 'SQL_VALIDATION', message);
    },
    aggregate: (call) => aggregates.bind(call),
  };
}

function distinctScope(source: Source, keys: Keys): Scope {
  const refuse = (syntax: Syntax): never => {
    if (syntax.kind === 'name') source.resolve(syntax);
    throw errorAt(
      syntax,
      'SQL_VALIDATION',
      'After SELECT DISTINCT, ORDER BY can only use what is selected. Select this too.',
    );
  };
  return { computed: (syntax) => keys.columnOf(syntax), column: refuse, aggregate: refuse };
}
