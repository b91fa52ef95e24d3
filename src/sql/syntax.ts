/** UTF-16 offsets into the SQL text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Syntax = Constant | Name | Star | CallSyntax;

export interface Constant extends Span {
  readonly kind: 'constant';
  readonly type: 'number' | 'string' | 'bytes' | 'timestamp' | 'boolean' | 'null';
  /** A number keeps its digits as typed; bytes are hex. */
  readonly text: string;
}

/** `column`, `table.column` or `database.table.column`. */
export interface Name extends Span {
  readonly kind: 'name';
  readonly parts: readonly string[];
  readonly isQuoted: boolean;
}

export interface Star extends Span {
  readonly kind: 'star';
  readonly qualifier: readonly string[];
}

/**
 * As in Pinot, operators and special forms are calls too: `a + b` calls `+`, `x IS NULL` calls `is_null`,
 * `CAST(x AS INT)` is `cast(x, 'INT')`, and CASE is `case(condition, result, ..., else)`.
 */
export interface CallSyntax extends Span {
  readonly kind: 'call';
  readonly name: string;
  readonly args: readonly Syntax[];
  readonly isDistinct?: boolean;
  readonly filter?: Syntax;
  /** How many calls are nested here, this one included. */
  readonly depth: number;
  /** How many nodes a walk from here visits. One that stands in several places counts each time. */
  readonly size: number;
}

export interface SelectItem {
  readonly value: Syntax;
  readonly alias?: string;
}

export interface OrderItem {
  readonly value: Syntax;
  readonly descending: boolean;
  readonly nullsFirst?: boolean;
}

export type FromItem = TableName | Subquery;

export interface TableName extends Span {
  readonly kind: 'table';
  readonly parts: readonly string[];
  readonly alias?: string;
}

interface Subquery {
  readonly kind: 'subquery';
  readonly query: Query;
  readonly alias?: string;
}

export interface Select {
  readonly kind: 'select';
  readonly isDistinct: boolean;
  readonly items: readonly SelectItem[];
  readonly from?: FromItem;
  readonly where?: Syntax;
  readonly groupBy?: readonly Syntax[];
  readonly having?: Syntax;
}

/** A source of rows, with the order and limit that apply to the whole of it. */
export interface Query {
  readonly body: Select;
  readonly orderBy: readonly OrderItem[];
  readonly offset: number;
  readonly limit?: number;
}

export interface Statement {
  /** From SET and OPTION, in the order written. */
  readonly options: readonly (readonly [name: string, value: string])[];
  readonly isExplain: boolean;
  readonly query: Query;
}

export function readsNoColumn(syntax: Syntax): boolean {
  return syntax.kind === 'constant' || (syntax.kind === 'call' && syntax.args.every(readsNoColumn));
}
