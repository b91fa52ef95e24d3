import { Dice, type Draws } from './dice.ts';
import type { Context } from './context.ts';
import { body, isSortable, positions } from './selects.ts';
import { avoids, type Target } from './steering.ts';
import type { Kind, Table } from './tables.ts';
import { direction } from './windows.ts';

export interface Query {
  readonly sql: string;
  readonly kinds: readonly Kind[];
  /** The positions of the columns in ORDER BY. */
  readonly orderedBy: readonly number[];
  /** Whether LIMIT may cut through a tie, so that only the ordered columns have one right answer. */
  readonly cutsTies: boolean;
}

const ALL_ROWS = 1_000_000;

function query(context: Context): Query {
  const { dice, target } = context;
  const { sql, items, unique, isGrouped } = body(context, { depth: 2, isOutermost: true });
  const kinds = items.map(({ kind }) => kind);
  const sortable = positions(items).filter((i) => isSortable(kinds[i]));
  const first = dice.maybe(sortable.length > 0 ? 0.6 : 0, () => dice.some(1, 2, () => dice.pick(sortable))) ?? [];
  const isTotal = first.length > 0 && unique !== undefined && dice.chance(0.7);
  const orderedBy = [...new Set([...first, ...(isTotal ? unique : [])])];
  const needsExpressions = sql.startsWith('SELECT DISTINCT') && avoids(target, 'refused-grouping');
  const name = (i: number) => (sql.includes(' AS c0') && !needsExpressions ? `c${i}` : items[i].sql);
  const key = (i: number) => (dice.chance(0.3) && !needsExpressions ? `${i + 1}` : name(i));
  const groupKeys = sql.includes(' GROUP BY ') && avoids(target, 'sorted-groups') ? unique! : [];
  const isComputed = groupKeys.length > 1 && groupKeys.some((i) => /\W/.test(items[i].sql));
  const mayLimit = !isComputed || !groupKeys.every((i) => orderedBy.includes(i));
  const limit = dice.maybe(!mayLimit ? 0 : first.length > 0 ? 0.6 : 0.05, () => {
    const mayOffset = first.length > 0 && !(isGrouped && avoids(target, 'group-offset'));
    const count = dice.pick([3, 1, 10, 10, 50, 200]);
    return ` LIMIT ${count}${mayOffset ? dice.pick(['', '', ' OFFSET 1', ' OFFSET 7']) : ''}`;
  });
  const keepsNullsLast = limit && !isGrouped && avoids(target, 'limited-nulls');
  const keys = orderedBy.map(
    (i, place) => key(i) + direction(context, keepsNullsLast && place === 0 ? ' NULLS LAST' : undefined),
  );
  const order = keys.length > 0 ? ` ORDER BY ${keys.join(', ')}` : '';
  const everything = target.isSingleStage ? ` LIMIT ${ALL_ROWS}` : '';
  return { sql: sql + order + (limit ?? everything), kinds, orderedBy, cutsTies: limit !== undefined && !isTotal };
}

export function generate(from: Draws | (() => number), tables: Table[], target: Target, inDuckDbSpelling = false) {
  let aliases = 0;
  const dice = new Dice(from);
  return { ...query({ dice, tables, target, inDuckDbSpelling, newAlias: () => `a${aliases++}` }), draws: dice.drawn };
}
