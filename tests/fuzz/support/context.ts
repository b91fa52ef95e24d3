import type { Dice } from './dice.ts';
import type { Target } from './steering.ts';
import type { Kind, Table } from './tables.ts';

export interface Context {
  readonly dice: Dice;
  readonly target: Target;
  readonly tables: readonly Table[];
  /** The same draws give the same query in either spelling. */
  readonly inDuckDbSpelling: boolean;
  readonly newAlias: () => string;
}

export interface Term {
  readonly sql: string;
  readonly kind: Kind;
  /** Values that it takes, so that filters find some. */
  readonly samples?: readonly unknown[];
}

export interface Scope {
  readonly columns: readonly Term[];
  readonly isFilter?: boolean;
  /** Under COALESCE, IS NULL or IS DISTINCT FROM. */
  readonly isNullTested?: boolean;
  /** Allows only arithmetic. */
  readonly isPlain?: boolean;
  /** May give an aggregate, window function or subquery in place of a column. */
  readonly special?: (kind: Kind) => string | undefined;
}
