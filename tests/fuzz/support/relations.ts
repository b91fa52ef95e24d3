// What a query reads: tables, derived tables and joins, and the subqueries in its expressions.
import { aggregate, columnOf, expression, filter, randomKind } from './expressions.ts';
import type { Context, Scope, Term } from './context.ts';
import { avoids } from './steering.ts';
import { FIELDS, type Kind, type Table } from './tables.ts';

export interface Relation {
  readonly sql: string;
  readonly columns: readonly Term[];
  readonly mostRows: number;
  /** Columns that together tell its rows apart, if any are known to. */
  readonly unique?: readonly string[];
}

const MOST_JOINED_ROWS = 20_000;

export function scan(table: Table, alias?: string): Relation {
  const prefix = alias ? `${alias}.` : '';
  const sampled = table.rows.filter((_, row) => row % Math.ceil(table.rows.length / 20) === 0);
  const columns = FIELDS.map(({ name, kind }, i) => {
    const samples = sampled.map((row) => row[i]).filter((value) => value !== null);
    return { sql: prefix + name, kind, samples };
  });
  const sql = alias ? `${table.name} ${alias}` : table.name;
  return { sql, columns, mostRows: table.rows.length, unique: [`${prefix}id`] };
}

export const anyTable = (context: Context) => scan(context.dice.pick(context.tables), context.newAlias());
const smallTable = (context: Context) => scan(context.dice.pick(context.tables.slice(1)), context.newAlias());

/** Compares something of each side. */
function link(context: Context, left: Scope, right: Scope, operators: string[]): string {
  const { dice } = context;
  const shared = (kind: Kind) => [left, right].every(({ columns }) => columns.some((column) => column.kind === kind));
  const wanted = randomKind(context);
  const kind = shared(wanted) ? wanted : 'int';
  const side = (scope: Scope) => expression(context, scope, kind, dice.chance(0.25) ? 1 : -1);
  return `${side(left)} ${dice.pick(operators)} ${side(right)}`;
}

export function join(context: Context, left: Relation, other: () => Relation): Relation {
  const { dice } = context;
  let right = other();
  const isLookup = left.mostRows * right.mostRows > MOST_JOINED_ROWS;
  if (isLookup) right = anyTable(context);
  const columns = [...left.columns, ...right.columns];
  const type = dice.pick(['JOIN', 'JOIN', 'LEFT JOIN', 'LEFT JOIN', 'RIGHT JOIN', 'FULL JOIN', 'CROSS JOIN']);
  const first = isLookup
    ? `${expression(context, left, 'int', 1)} = ${right.unique![0]}`
    : link(context, left, right, ['=', '=', '=', '=', '=', 'IS NOT DISTINCT FROM', '<', '<>']);
  const more = dice.maybe(0.4, () =>
    dice.pick([
      () => `AND ${link(context, left, right, ['=', '<=', '<>'])}`,
      () => `AND ${filter(context, dice.pick([left, right, { columns }]))}`,
      () => `${isLookup ? 'AND' : 'OR'} ${link(context, left, right, ['='])}`,
    ])(),
  );
  const isCross = type === 'CROSS JOIN';
  const on = isCross && !isLookup ? '' : ` ON (${first}) ${more ?? ''}`;
  // A full join can give a row of nulls from each side.
  const isUnique = left.unique && right.unique && (type !== 'FULL JOIN' || right.unique[0]?.endsWith('.id'));
  return {
    sql: `${left.sql} ${isCross && on ? 'JOIN' : type} ${right.sql}${on}`,
    columns,
    mostRows: left.mostRows * (isLookup ? 1 : right.mostRows) + right.mostRows,
    unique: isUnique ? [...left.unique, ...right.unique!] : undefined,
  };
}

/** Joins that give each left row once at most, or once for each of its elements. */
export function specialJoin(context: Context, left: Relation): Relation {
  const { dice, inDuckDbSpelling } = context;
  const type = dice.pick(['SEMI', 'ANTI', 'ASOF', 'LEFT ASOF', 'UNNEST']);
  const list = type === 'UNNEST' && columnOf(context, left, dice.pick(['ints', 'texts']));
  if (list) {
    const alias = context.newAlias();
    const element: Term = { sql: `${alias}.e`, kind: list.kind === 'ints' ? 'int' : 'text' };
    const sql = `${left.sql} CROSS JOIN UNNEST(${list.sql}) AS ${alias}(e)`;
    return { sql, columns: [element, ...left.columns], mostRows: left.mostRows * 4 };
  }
  const right = smallTable(context);
  const keys = link(context, left, right, ['=']);
  if (!type.endsWith('ASOF')) {
    const more = dice.maybe(0.4, () => ` AND ${link(context, left, right, ['<', '<>'])}`) ?? '';
    return { ...left, sql: `${left.sql} ${type === 'ANTI' ? type : 'SEMI'} JOIN ${right.sql} ON ${keys}${more}` };
  }
  const [sought, key] = [columnOf(context, left, 'int'), columnOf(context, right, 'int')!];
  if (!sought) return left;
  const operator = dice.pick(['>=', '>', '<=', '<']);
  const match = `${sought.sql} ${operator} ${right.unique![0]}`;
  const equality = `${columnOf(context, left, 'int')!.sql} = ${key.sql}`;
  let joined = `${type} JOIN ${right.sql} MATCH_CONDITION(${match}) ON ${equality}`;
  if (inDuckDbSpelling) {
    const [outer, condition] = [type === 'ASOF' ? '' : 'LEFT', `${match} AND ${equality}`];
    const order = operator[0] === '>' ? 'id DESC' : 'id';
    const nearest = `SELECT * FROM ${right.sql} WHERE ${condition} ORDER BY ${order} LIMIT 1`;
    joined = avoids(context.target, 'asof-null')
      ? `${outer} JOIN LATERAL (${nearest}) ${right.sql.split(' ')[1]} ON TRUE`
      : `ASOF ${outer} JOIN ${right.sql} ON ${condition}`;
  }
  return { ...left, sql: `${left.sql} ${joined}`, columns: [...left.columns, ...right.columns] };
}

/** A subquery that gives one value of this kind, and may refer to the outer row. */
export function subquery(context: Context, outer: Scope, kind: Kind): string | undefined {
  const { dice } = context;
  const inner = smallTable(context);
  const conditions = [
    dice.maybe(0.6, () => link(context, inner, outer, ['=', '=', '=', '<', '<>'])),
    dice.maybe(0.5, () => filter(context, inner)),
  ].filter(Boolean);
  const from = `FROM ${inner.sql}${conditions.length > 0 ? ` WHERE ${conditions.join(' AND ')}` : ''}`;
  if (kind !== 'bool') {
    const value = aggregate(context, inner, kind);
    return value && `(SELECT ${value} ${from})`;
  }
  const not = dice.pick(['', 'NOT ']);
  const sought = columnOf(context, outer, randomKind(context));
  if (!sought || dice.chance(0.4)) return `(${not}EXISTS (SELECT 1 ${from}))`;
  const operator = dice.chance(0.25) ? `${dice.pick(['>', '<=', '=', '<>'])} ${dice.pick(['ANY', 'ALL'])}` : `${not}IN`;
  return `(${sought.sql} ${operator} (SELECT ${expression(context, inner, sought.kind, 1)} ${from}))`;
}
