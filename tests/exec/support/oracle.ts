// A row-at-a-time reading of plans, too plain to share a fault with the executor.
import { comparatorFor } from '../../../src/base/compare.ts';
import { stripTrailingZeros } from '../../../src/base/decimal.ts';
import { elementType, isArrayType, type Scalar, type SqlType, type Value } from '../../../src/base/types.ts';
import type { Aggregation } from '../../../src/expr/aggregation.ts';
import type { Expr } from '../../../src/expr/expression.ts';
import type { Aggregate, Plan, SortKey } from '../../../src/plan/plan.ts';
import { functions, type TestTable } from './cluster.ts';

export type Row = readonly Value[];

/** Text that is the same exactly when two values are equal. */
export function spell(value: Value, type: SqlType): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return `[${value.map((element) => spell(element, elementType(type))).join()}]`;
  if (type === 'BIG_DECIMAL') return stripTrailingZeros(value as string);
  return typeof value === 'string' ? JSON.stringify(value) : `${String(value)};`;
}

export function typesOf(plan: Plan): SqlType[] {
  if (plan.kind === 'scan') return plan.columns.map(({ type }) => type);
  if (plan.kind === 'values') return [...plan.types];
  if (plan.kind === 'project') return plan.expressions.map(({ type }) => type);
  if (plan.kind !== 'aggregate') return typesOf(plan.input);
  return [...plan.keys.map(({ type }) => elementType(type)), ...plan.aggregations.map(({ type }) => type)];
}

function compile(expr: Expr): (row: Row) => Value {
  if (expr.kind === 'column') return (row) => row[expr.index];
  if (expr.kind === 'literal') return () => expr.value;
  const args = expr.args.map(compile);
  switch (expr.kind) {
    case 'and':
    case 'or':
      return (row) => {
        let result: Value = expr.kind === 'and';
        for (const arg of args) {
          const value = arg(row);
          if (value === (expr.kind === 'or')) return value;
          if (value === null) result = null;
        }
        return result;
      };
    case 'case':
      return (row) => {
        for (let i = 0; i + 1 < args.length; i += 2) if (args[i](row) === true) return args[i + 1](row);
        return args.at(-1)!(row);
      };
    case 'anyElement': {
      const test = compile(expr.predicate);
      return (row) => (args[0](row) as Scalar[] | null)?.some((element) => test([element]) === true) ?? null;
    }
    default: {
      const { apply, seesNulls } = functions.bodyOf(expr);
      return (row) => {
        const values = args.map((arg) => arg(row));
        return !seesNulls && values.includes(null) ? null : apply(values);
      };
    }
  }
}

function fold(aggregation: Aggregation, inputs: Row[]): Value {
  const present = inputs.filter(([first]) => first !== null);
  const values = present.map(([first]) => first as Scalar);
  if (aggregation.kind === 'count') return BigInt(values.length);
  if (aggregation.kind === 'distinctCount') {
    return BigInt(new Set(values.map((value) => spell(value, aggregation.args[0].type))).size);
  }
  if (aggregation.kind === 'reduce') {
    const reducer = functions.reducerOf(aggregation);
    return reducer.finish(present.reduce((state, args) => reducer.add(state, args), reducer.start()));
  }
  if (values.length === 0) return null;
  if (aggregation.kind === 'sum') return (values as number[]).reduce((sum, value) => sum + value);
  const compare = comparatorFor(aggregation.type);
  const sign = aggregation.kind === 'max' ? 1 : -1;
  return values.reduce((best, value) => (compare(value, best) * sign > 0 ? value : best));
}

function aggregate({ keys, aggregations }: Aggregate, rows: Row[]): Row[] {
  const groups = new Map<string, { key: Row; rows: Row[] }>(keys.length === 0 ? [['', { key: [], rows: [] }]] : []);
  const keyOf = keys.map(compile);
  for (const row of rows) {
    const combinations = keys.reduce<Row[]>(
      (starts, { type }, index) => {
        const value = keyOf[index](row);
        const choices = !isArrayType(type) ? [value] : (value as Value[] | null)?.length ? (value as Value[]) : [null];
        return starts.flatMap((start) => choices.map((choice) => [...start, choice]));
      },
      [[]],
    );
    for (const key of combinations) {
      const name = key.map((value, index) => spell(value, elementType(keys[index].type))).join();
      if (!groups.has(name)) groups.set(name, { key, rows: [] });
      groups.get(name)!.rows.push(row);
    }
  }
  const argsOf = aggregations.map(({ args }) => args.map(compile));
  return [...groups.values()].map((group) => [
    ...group.key,
    ...aggregations.map((aggregation, index) =>
      fold(
        aggregation,
        group.rows.map((row) => argsOf[index].map((arg) => arg(row))),
      ),
    ),
  ]);
}

function orderBy(keys: readonly SortKey[], types: SqlType[]) {
  const comparators = keys.map(({ index }) => comparatorFor(types[index]));
  return (a: Row, b: Row) => {
    for (const [at, { index, descending, nullsFirst }] of keys.entries()) {
      const [x, y] = [a[index] as Scalar | null, b[index] as Scalar | null];
      const order =
        x === null || y === null
          ? (Number(y === null) - Number(x === null)) * (nullsFirst ? 1 : -1)
          : comparators[at](x, y) * (descending ? -1 : 1);
      if (order !== 0) return order;
    }
    return 0;
  };
}

export function interpret(plan: Plan, tables: Record<string, TestTable>): Row[] {
  if (plan.kind === 'values') return [...plan.rows];
  if (plan.kind === 'scan') {
    const { columns } = tables[plan.table];
    const read = plan.columns.map(({ name, seesNulls }) => {
      const { values, nullValue } = columns.find((column) => column.name === name)!;
      return seesNulls ? values : values.map((value) => value ?? nullValue);
    });
    return columns[0].values.map((_, row) => read.map((values) => values[row]));
  }
  const rows = interpret(plan.input, tables);
  switch (plan.kind) {
    case 'filter': {
      const test = compile(plan.predicate);
      return rows.filter((row) => test(row) === true);
    }
    case 'project': {
      const expressions = plan.expressions.map(compile);
      return rows.map((row) => expressions.map((expression) => expression(row)));
    }
    case 'aggregate':
      return aggregate(plan, rows);
    case 'sort':
      return rows.sort(orderBy(plan.keys, typesOf(plan)));
    case 'limit':
      return rows.slice(plan.offset, plan.offset + plan.count);
  }
}
