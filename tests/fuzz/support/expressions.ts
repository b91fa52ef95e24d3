import { AGGREGATE_FORMS } from './aggregate-forms.ts';
import { constant } from './constants.ts';
import type { Context, Scope, Term } from './context.ts';
import { toForm, type Form } from './form.ts';
import {
  choiceForms,
  ELEMENT_TESTS,
  FOLDED_FORMS,
  JSON_TESTS,
  PLAIN_TESTS,
  SCALAR_FORMS,
  TESTS,
} from './scalar-forms.ts';
import { avoids } from './steering.ts';
import { isList, KEY_KINDS, type Kind } from './tables.ts';

export const randomKind = ({ dice }: Context) => dice.pick<Kind>(['int', 'int', 'int', 'text', 'text', ...KEY_KINDS]);

export const columnOf = ({ dice }: Context, scope: Scope, kind: Kind): Term | undefined =>
  dice.pick(scope.columns.filter((column) => column.kind === kind));

function usable({ target }: Context, scope: Scope, forms: readonly (Form | string)[] = []): Form[] {
  // Lists and documents have no constants to stand in for a column.
  const lacks = (kind: string) => !scope.columns.some((column) => column.kind === kind);
  return forms
    .map(toForm)
    .filter(({ duckdb }) => duckdb !== false || target.peer !== 'duckdb')
    .filter((form) => !form.unless?.some((reason) => avoids(target, reason)))
    .filter(({ unlessInFilter }) => !(unlessInFilter && scope.isFilter && avoids(target, unlessInFilter)))
    .filter(({ sql }) => !(scope.isNullTested && sql.startsWith('CASE') && avoids(target, 'case-nullness')))
    .filter(({ sql }) => ![...sql.matchAll(/\{(?:@(\w+)|(ints|texts|json))\}/g)].some(([, a, b]) => lacks(a ?? b)));
}

const within = (scope: Scope, form: Form): Scope => ({
  ...scope,
  isFilter: scope.isFilter && form.isLogic,
  isNullTested: scope.isNullTested || /COALESCE|IS NULL|DISTINCT/.test(form.sql),
});

function fill(context: Context, scope: Scope, form: Form, depth: number, subject?: Term): string {
  const { dice, inDuckDbSpelling } = context;
  const fillHole = (hole: string): string => {
    if (hole.includes('|')) return dice.pick(hole.split('|'));
    if (hole === '$') return subject!.sql;
    if (hole === '#$') return constant(context, subject!.kind, subject!.samples);
    const kind = hole.replace(/^\W/, '') as Kind;
    if (hole[0] === '@') return columnOf(context, scope, kind)!.sql;
    if (hole[0] === '#' || (hole[0] === '~' && dice.chance(0.6))) return constant(context, kind);
    return expression(context, within(scope, form), kind, depth);
  };
  const holes: string[] = [];
  const sql = form.sql.replace(/\{([^}]+)\}/g, (_, hole) => holes[holes.push(fillHole(hole)) - 1]);
  if (holes[0] === holes[2] && /^[-<=>]+$/.test(holes[1]) && avoids(context.target, 'folded-comparison')) {
    return holes[1] === '-' ? holes[0] : `(${holes[0]} IS NOT NULL)`;
  }
  if (form.givesNegativeZero && avoids(context.target, 'negative-zero')) return `(${sql} + 0)`;
  return inDuckDbSpelling && form.duckdb ? form.duckdb.replace(/\$(\d)/g, (_, place) => holes[place - 1]) : sql;
}

export function term(context: Context, scope: Scope, kind: Kind, depth: number): Term {
  const { dice } = context;
  return dice.part(kind, () => {
    const isNested = dice.chance(0.5) && depth > 0;
    const needsForm = kind === 'rough' && !scope.special;
    const isChoice = dice.chance(0.15) && !isList(kind) && kind !== 'json' && kind !== 'rough';
    const offered = scope.isPlain ? FOLDED_FORMS[kind] : isChoice ? choiceForms(kind) : SCALAR_FORMS[kind];
    const forms = isNested || needsForm ? usable(context, scope, offered) : [];
    if (forms.length > 0) return { kind, sql: fill(context, scope, dice.pick(forms), depth - 1) };
    if (kind === 'bool' && dice.chance(0.85) && depth >= 0 && !scope.isPlain)
      return { kind, sql: test(context, scope, depth - 1) };
    const special = scope.special?.(kind);
    if (special) return { kind, sql: special };
    return columnOf(context, scope, kind) ?? { kind, sql: constant(context, kind) };
  });
}

export const expression = (context: Context, scope: Scope, kind: Kind, depth: number) =>
  term(context, scope, kind, depth).sql;

/** `forms` are tests of one value. */
export function test(context: Context, scope: Scope, depth: number, forms = TESTS): string {
  const kind = context.dice.chance(0.7) ? context.dice.pick(scope.columns)?.kind : undefined;
  const form = context.dice.pick(usable(context, scope, forms));
  let subject = term(context, within(scope, form), KEY_KINDS.find((key) => key === kind) ?? 'int', depth);
  // The constants that stand in for a FLOAT's samples are the same as FLOAT and as DOUBLE.
  const isExact = kind === 'float' && !scope.isFilter && avoids(context.target, 'float-constant');
  if (isExact) subject = { ...subject, samples: [] };
  return `(${fill(context, scope, form, depth, subject)})`;
}

/** A condition for WHERE, which may also test the elements of a multi-value column. */
export function filter(context: Context, rows: Scope): string {
  const { dice } = context;
  const scope = { ...rows, isFilter: true };
  const condition = () => expression(context, scope, 'bool', dice.pick([0, 0, 1, 2, 3]));
  const elementTest = () => {
    const list = columnOf(context, scope, dice.pick(['ints', 'texts']));
    if (!list) return condition();
    const subject: Term = { ...list, kind: list.kind === 'ints' ? 'int' : 'text', samples: list.samples?.flat() };
    return fill(context, scope, dice.pick(usable(context, scope, ELEMENT_TESTS)), 0, subject);
  };
  const searches = usable(context, scope, JSON_TESTS);
  const search = () => (searches.length > 0 ? fill(context, scope, dice.pick(searches), 0) : condition());
  const parts = dice.some(1, 2, () =>
    dice.chance(0.2) ? dice.pick([elementTest, elementTest, search])() : condition(),
  );
  return `(${parts.join(dice.pick([' AND ', ' OR ', ' OR ']))})`;
}

/** A call of an aggregate, or undefined if none gives this kind. */
export function aggregate(context: Context, scope: Scope, kind: Kind, filterOdds = 0.15): string | undefined {
  const { dice } = context;
  const forms = usable(context, scope, AGGREGATE_FORMS[kind]);
  if (forms.length === 0) return undefined;
  return dice.part(`aggregate ${kind}`, () => {
    const form = dice.pick(forms);
    const call = fill(context, scope, form, dice.pick([0, 0, 1, 2]));
    // What DuckDB spells as several calls can take no FILTER.
    const isBare = form.duckdb || (form.unfiltered && avoids(context.target, form.unfiltered));
    const condition = dice.maybe(isBare ? 0 : filterOdds, () =>
      avoids(context.target, 'refused-grouping')
        ? dice
            .some(1, 2, () => test(context, { ...scope, isFilter: true }, 1, PLAIN_TESTS))
            .join(dice.pick([' AND ', ' OR ']))
        : filter(context, scope),
    );
    return condition ? `${call} FILTER (WHERE ${condition})` : call;
  });
}
