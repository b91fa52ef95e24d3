import type { Reason } from './steering.ts';
import type { Kind } from './tables.ts';

/**
 * SQL with holes: `{int}` is any expression of that kind, `{@int}` a column, `{#int}` a constant, `{~int}` a constant
 * or an expression, and `{a|b}` one of the texts.
 */
export interface Form {
  readonly sql: string;
  /** The same meaning in DuckDB, where `$1` is the first hole; false if it has no such function. */
  readonly duckdb?: string | false;
  readonly unless?: readonly Reason[];
  /** As `unless`, but only in WHERE, FILTER and HAVING. */
  readonly unlessInFilter?: Reason;
  /** Why an aggregate may be given no FILTER. */
  readonly unfiltered?: Reason;
  /** AND, OR or NOT: its operands are filters if it is one. */
  readonly isLogic?: boolean;
  readonly givesNegativeZero?: boolean;
}

export type Forms = Partial<Record<Kind, readonly (Form | string)[]>>;

export const toForm = (form: Form | string): Form => (typeof form === 'string' ? { sql: form } : form);
export const spelled = (sql: string, duckdb: string): Form => ({ sql, duckdb });
export const pinots = (sql: string): Form => ({ sql, duckdb: false });
export const logic = (sql: string): Form => ({ sql, isLogic: true });
export const signed = (form: Form | string): Form => ({ ...toForm(form), givesNegativeZero: true });
export const negated = (form: Form | string): Form => ({ ...toForm(form), unlessInFilter: 'negated-filter' });
export const unless = (reasons: Reason | Reason[], form: Form | string): Form => ({
  ...toForm(form),
  unless: [reasons].flat(),
});
