// A SELECT or a set operation, up to its ORDER BY.
import { aggregate, columnOf, expression, filter, randomKind, term, test } from './expressions.ts';
import type { Context, Scope, Term } from './context.ts';
import { anyTable, join, scan, specialJoin, subquery, type Relation } from './relations.ts';
import { PLAIN_TESTS } from './scalar-forms.ts';
import { avoids } from './steering.ts';
import { isList, type Kind } from './tables.ts';
import { direction, windowCall } from './windows.ts';

interface Select {
  readonly sql: string;
  readonly items: readonly Term[];
  readonly mostRows: number;
  /** The positions of items that together tell its rows apart. */
  readonly unique?: readonly number[];
  readonly isGrouped?: boolean;
}

/** `kinds` fixes the select list, for a set operation. Only the outermost select list may hold rough values. */
interface Wish {
  readonly depth: number;
  readonly isOutermost?: boolean;
  readonly kinds?: readonly Kind[];
}

const RENAMED_BY_PINOT = /(SUM|AVG|MIN|MAX)\(\(+\w+ [-+*] [-\d.]+\)|\(array(Min|Max|Sum)|CAST\(.*CAST\(/;
export const isSortable = (kind: Kind) => kind !== 'rough' && kind !== 'json' && !isList(kind);
export const positions = (items: readonly unknown[]) => items.map((_, i) => i);
const isRelational = ({ target }: Context) => target.peer !== 'pinot';

function derivedTable(context: Context, depth: number): Relation {
  const { dice } = context;
  const { sql, items, mostRows, unique } = body(context, { depth });
  const alias = context.newAlias();
  const order = () => positions(items).map((i) => `c${i}${direction(context)}`);
  const top = dice.maybe(
    0.2,
    () => ` ORDER BY ${order().join(', ')} LIMIT ${dice.pick([5, 1, 30])}${dice.pick(['', ' OFFSET 2'])}`,
  );
  const named = dice.chance(0.2) ? `WITH w${alias} AS (${sql}${top ?? ''}) SELECT * FROM w${alias}` : sql + (top ?? '');
  return {
    sql: `(${named}) ${alias}`,
    columns: items.map((item, i) => ({ ...item, sql: `${alias}.c${i}` })),
    mostRows: top ? Math.min(mostRows, 30) : mostRows,
    unique: unique?.map((i) => `${alias}.c${i}`),
  };
}

function source(context: Context, depth: number): Relation {
  const { dice } = context;
  if (!isRelational(context) || !dice.chance(0.75)) {
    return scan(context.tables[0], isRelational(context) ? context.newAlias() : undefined);
  }
  const one = () =>
    dice.part('from', () => (dice.chance(0.3) && depth > 0 ? derivedTable(context, depth - 1) : anyTable(context)));
  let relation = one();
  for (const odds of [0.55, 0.15]) relation = dice.maybe(odds, () => join(context, relation, one)) ?? relation;
  return dice.maybe(0.12, () => specialJoin(context, relation)) ?? relation;
}

function selectList(context: Context, scope: Scope, { isOutermost, kinds }: Wish, choices: readonly Kind[]): Term[] {
  const { dice } = context;
  const item = (kind: Kind) => term(context, scope, kind, dice.pick([-1, 0, 1, 1, 2, 3]));
  if (kinds) return kinds.map(item);
  const present = scope.columns.map(({ kind }) => kind);
  const extras: Kind[] = isOutermost ? ['rough', 'rough', ...new Set(present.filter((kind) => !isSortable(kind)))] : [];
  return dice.some(1, 4, () => item(dice.pick([...choices, ...present.filter(isSortable).slice(0, 16), ...extras])));
}

function groupKey(context: Context, from: Relation): Term {
  const { dice, target } = context;
  const takesLists = target.peer !== 'duckdb' && !avoids(target, 'list-group-nulls');
  const list = takesLists && dice.chance(0.08) && columnOf(context, from, dice.pick(['ints', 'texts']));
  if (list) return { sql: list.sql, kind: list.kind === 'ints' ? 'int' : 'text' };
  const key = term(context, from, randomKind(context), dice.pick([-1, -1, 1, 2]));
  // A constant would be read as a position.
  return from.columns.some(({ sql }) => key.sql.includes(sql)) && !/^[-\d']/.test(key.sql) ? key : from.columns[0];
}

function grouping(context: Context, from: Relation, wish: Wish, hasKeys: boolean, where: string) {
  const { dice, target } = context;
  const drawn = hasKeys ? dice.some(1, 3, () => groupKey(context, from)) : [];
  const keys = drawn.filter(({ sql }, i) => drawn.findIndex((key) => key.sql === sql) === i);
  const isPlain = avoids(target, 'refused-grouping');
  const isNegated = /NOT (?!IN|NULL)/.test(where) && avoids(target, 'negated-with-filter');
  const folded: Scope = {
    columns: [],
    isPlain,
    special: (kind) => aggregate(context, from, kind, isNegated ? 0 : undefined),
  };
  const grouped: Scope = { columns: keys, special: (kind) => (dice.chance(0.2) ? undefined : folded.special!(kind)) };
  const choices: Kind[] = ['int', 'int', 'int', 'real', 'bool', 'wideReal'];
  if (!avoids(target, 'text-extremes')) choices.push('text');
  const values = selectList(context, wish.kinds ? grouped : folded, wish, choices);
  const items = wish.kinds ? values : [...keys, ...values];
  const mayFilter = keys.length > 0 || !avoids(target, 'lone-having');
  const filterOdds = avoids(target, 'having-filter') ? 0 : undefined;
  const tested: Scope = { ...folded, isFilter: true, special: (kind) => aggregate(context, from, kind, filterOdds) };
  const condition = () => (isPlain ? test(context, tested, 1, PLAIN_TESTS) : expression(context, grouped, 'bool', 1));
  const having = mayFilter && dice.maybe(0.2, () => ` HAVING ${condition()}`);
  const groupBy = keys.length > 0 ? ` GROUP BY ${keys.map(({ sql }) => sql).join(', ')}` : '';
  const unique = wish.kinds ? undefined : positions(keys);
  return { items, unique, clauses: groupBy + (having || '') };
}

function select(context: Context, wish: Wish): Select {
  const { dice, target } = context;
  const from = dice.part('source', () => source(context, wish.depth));
  const withSubqueries = (odds: number): Scope => ({
    columns: from.columns,
    special: (kind) => (isRelational(context) ? dice.maybe(odds, () => subquery(context, from, kind)) : undefined),
  });
  const conditions = [
    dice.maybe(0.5, () => filter(context, withSubqueries(0.04))),
    isRelational(context) && dice.maybe(0.12, () => subquery(context, from, 'bool')),
  ].filter(Boolean);
  const where = conditions.length > 0 ? ` WHERE ${conditions.join(dice.pick([' AND ', ' OR ']))}` : '';
  const write = (items: readonly Term[], start = 'SELECT') => {
    const isRenamed = avoids(target, 'rewritten-names') && items.some(({ sql }) => RENAMED_BY_PINOT.test(sql));
    const isNamed = isRelational(context) || isRenamed || dice.chance(0.7);
    const list = items.map(({ sql }, i) => (isNamed ? `${sql} AS c${i}` : sql));
    return `${start} ${list.join(', ')} FROM ${from.sql}${where}`;
  };
  const { mostRows } = from;
  const shape = dice.pick(['rows', 'rows', 'groups', 'groups', 'groups', 'total', 'distinct', 'windows', 'windows']);

  if (shape === 'groups' || shape === 'total') {
    const { clauses, ...grouped } = grouping(context, from, wish, shape === 'groups', where);
    return { ...grouped, sql: write(grouped.items) + clauses, mostRows, isGrouped: true };
  }
  if (shape === 'distinct') {
    const items = selectList(context, from, { ...wish, isOutermost: false }, ['int']).slice(0, wish.kinds?.length ?? 3);
    return { sql: write(items, 'SELECT DISTINCT'), items, mostRows, unique: positions(items), isGrouped: true };
  }
  const windowed: Scope = {
    columns: from.columns,
    special: (kind) => dice.maybe(0.7, () => windowCall(context, from, kind, from.unique)),
  };
  const scope = shape === 'windows' && isRelational(context) ? windowed : withSubqueries(0.04);
  const keys = !wish.kinds && dice.chance(0.6) ? from.unique : undefined;
  const identity = keys?.map((key) => from.columns.find(({ sql }) => sql === key)!) ?? [];
  const items = [...identity, ...selectList(context, scope, wish, ['int', 'text'])];
  if (items.every(({ sql }) => /^[\d.]+$/.test(sql)) && avoids(target, 'lone-constants')) items.push(from.columns[0]);
  const ranked = scope === windowed && dice.maybe(0.15, () => windowCall(context, from, 'int', from.unique));
  const qualify = ranked ? ` QUALIFY ${ranked} ${dice.pick(['<= 2', '> 1'])}` : '';
  return { sql: write(items) + qualify, items, mostRows, unique: keys && positions(keys) };
}

export function body(context: Context, wish: Wish): Select {
  const { dice } = context;
  return dice.part('select', () => {
    if (!dice.chance(0.12) || !isRelational(context) || wish.depth === 0) return select(context, wish);
    const kinds = wish.kinds ?? dice.some(1, 2, () => randomKind(context));
    const [left, right] = [0, 1].map(() => body(context, { depth: wish.depth - 1, kinds }));
    const operator = dice.pick(['UNION', 'INTERSECT', 'EXCEPT']) + dice.pick([' ALL', '']);
    const sql = `(${left.sql}) ${operator} (${right.sql})`;
    return { sql, items: left.items, mostRows: left.mostRows + right.mostRows };
  });
}
