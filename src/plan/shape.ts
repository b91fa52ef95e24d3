import { elementType, type SqlType } from '../base/types.ts';
import type { Aggregation } from '../expr/aggregation.ts';
import { column } from '../expr/build.ts';
import type { ColumnRef, Expr } from '../expr/expression.ts';
import type { Plan, Values } from './plan.ts';

/** What a query without FROM reads. */
export const ONE_EMPTY_ROW: Values = { kind: 'values', types: [], rows: [[]] };

export function typesOf(plan: Plan): readonly SqlType[] {
  switch (plan.kind) {
    case 'scan':
      return plan.columns.map(({ type }) => type);
    case 'values':
      return plan.types;
    case 'project':
      return plan.expressions.map(({ type }) => type);
    case 'aggregate':
      return [...plan.keys.map(({ type }) => elementType(type)), ...plan.aggregations.map(({ type }) => type)];
    default:
      return typesOf(plan.input);
  }
}

export function columnsOf(plan: Plan): ColumnRef[] {
  return typesOf(plan).map((type, index) => column(type, index));
}

export function inputsOf(plan: Plan): readonly Plan[] {
  return 'input' in plan ? [plan.input] : [];
}

/** Applies a rule to every node, inputs first. */
export function rewrite(plan: Plan, rule: (node: Plan) => Plan): Plan {
  return rule('input' in plan ? { ...plan, input: rewrite(plan.input, rule) } : plan);
}

/** The expressions that one node computes from its input. */
export function expressionsOf(plan: Plan): readonly Expr[] {
  if (plan.kind === 'filter') return [plan.predicate];
  if (plan.kind === 'project') return plan.expressions;
  return plan.kind === 'aggregate' ? [...plan.keys, ...plan.aggregations.flatMap(({ args }) => args)] : [];
}

export function mapExpressions<T extends Plan>(plan: T, map: (expr: Expr) => Expr): T {
  if (plan.kind === 'filter') return { ...plan, predicate: map(plan.predicate) };
  if (plan.kind === 'project') return { ...plan, expressions: plan.expressions.map(map) };
  if (plan.kind !== 'aggregate') return plan;
  const aggregations = plan.aggregations.map((one) => ({ ...one, args: one.args.map(map) }) as Aggregation);
  return { ...plan, keys: plan.keys.map(map), aggregations };
}
