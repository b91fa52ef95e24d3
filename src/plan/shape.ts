import { elementType, type SqlType } from '../base/types.ts';
import type { Aggregation } from '../expr/aggregation.ts';
import { column } from '../expr/build.ts';
import type { ColumnRef, Expr } from '../expr/expression.ts';
import { inputsOfWindowFunction } from '../expr/window.ts';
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
    case 'join':
      if (plan.type === 'semi' || plan.type === 'anti') return typesOf(plan.left);
      return [...typesOf(plan.left), ...(plan.type === 'mark' ? (['BOOLEAN'] as const) : typesOf(plan.right))];
    case 'union':
      return typesOf(plan.inputs[0]);
    case 'window':
      return [...typesOf(plan.input), ...plan.functions.map(({ type }) => type)];
    case 'unnest':
      return [...typesOf(plan.input), elementType(plan.array.type), 'INT'];
    default:
      return typesOf(plan.input);
  }
}

export function columnsOf(plan: Plan): ColumnRef[] {
  return typesOf(plan).map((type, index) => column(type, index));
}

export function inputsOf(plan: Plan): readonly Plan[] {
  if (plan.kind === 'join') return [plan.left, plan.right];
  if (plan.kind === 'union') return plan.inputs;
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
  if (plan.kind === 'unnest') return [plan.array];
  if (plan.kind === 'window') return plan.functions.flatMap(inputsOfWindowFunction);
  if (plan.kind === 'join') {
    const pairs = plan.asOf ? [...plan.keys, plan.asOf] : plan.keys;
    return [...pairs.flatMap(({ left, right }) => [left, right]), ...(plan.condition ? [plan.condition] : [])];
  }
  return plan.kind === 'aggregate' ? [...plan.keys, ...plan.aggregations.flatMap(({ args }) => args)] : [];
}

export function mapExpressions<T extends Plan>(plan: T, map: (expr: Expr) => Expr): T {
  if (plan.kind === 'filter') return { ...plan, predicate: map(plan.predicate) };
  if (plan.kind === 'project') return { ...plan, expressions: plan.expressions.map(map) };
  if (plan.kind !== 'aggregate') return plan;
  const aggregations = plan.aggregations.map((one) => ({ ...one, args: one.args.map(map) }) as Aggregation);
  return { ...plan, keys: plan.keys.map(map), aggregations };
}
