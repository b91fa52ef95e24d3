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
  /** From WITHIN GROUP, or an ORDER BY among the arguments. */
  readonly order?: readonly OrderItem[];
  readonly over?: WindowSpec;
  readonly ignoresNulls?: boolean;
  /** Set for a subquery. The name is then `select`, `exists`, or how the arguments compare with ANY row. */
  readonly query?: Query;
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

export interface WindowSpec extends Span {
  /** The named window that this one is, or adds to. */
  readonly base?: string;
  readonly partitionBy: readonly Syntax[];
  readonly orderBy: readonly OrderItem[];
  readonly frame?: FrameSpec;
}

export interface FrameSpec extends Span {
  readonly unit: 'rows' | 'range';
  readonly from: BoundSpec;
  readonly to: BoundSpec;
}

export interface BoundSpec {
  /** -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING. */
  readonly side: number;
  /** Left out for UNBOUNDED and CURRENT ROW. */
  readonly distance?: Syntax;
  /** That of an INTERVAL. */
  readonly unit?: string;
}

export type FromItem = TableName | Subquery | UnnestItem | JoinItem;

export interface Aliased extends Span {
  readonly alias?: string;
  readonly columnNames?: readonly string[];
}

export interface TableName extends Aliased {
  readonly kind: 'table';
  readonly parts: readonly string[];
}

export interface Subquery extends Aliased {
  readonly kind: 'subquery';
  readonly query: Query;
  readonly isLateral?: boolean;
}

export interface UnnestItem extends Aliased {
  readonly kind: 'unnest';
  readonly arrays: readonly Syntax[];
  readonly hasOrdinality: boolean;
}

/** A comma or CROSS JOIN is an inner join on nothing. The span is that of its keywords. */
export interface JoinItem extends Span {
  readonly kind: 'join';
  readonly type: 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti';
  readonly left: FromItem;
  readonly right: FromItem;
  readonly on?: Syntax;
  readonly using?: readonly Name[] | 'natural';
  /** The MATCH_CONDITION of an ASOF join. */
  readonly match?: Syntax;
}

export interface Select {
  readonly kind: 'select';
  readonly isDistinct: boolean;
  readonly items: readonly SelectItem[];
  readonly from?: FromItem;
  readonly where?: Syntax;
  readonly groupBy?: readonly Syntax[];
  readonly having?: Syntax;
  /** By name, in lower case. */
  readonly windows?: ReadonlyMap<string, WindowSpec>;
  readonly qualify?: Syntax;
}

export interface SetOperation extends Span {
  readonly kind: 'set';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly isAll: boolean;
  /** Two or more, combined from the left. */
  readonly inputs: readonly Query[];
}

export interface ValueRows extends Span {
  readonly kind: 'values';
  readonly rows: readonly (readonly Syntax[])[];
}

/** A source of rows, with the order and limit that apply to the whole of it. */
export interface Query extends Span {
  readonly kind: 'query';
  /** Those of WITH. Each has an alias. */
  readonly definitions: readonly Subquery[];
  readonly body: Select | SetOperation | ValueRows | Query;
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
  if (syntax.kind !== 'call') return syntax.kind === 'constant';
  return !syntax.query && !syntax.over && syntax.args.every(readsNoColumn);
}

/** The expressions in a call, but for those of its subquery. */
export function partsOf({
  args,
  filter,
  order,
  over,
}: Pick<CallSyntax, 'args' | 'filter' | 'order' | 'over'>): readonly Syntax[] {
  if (!filter && !order && !over) return args;
  const keys = [...(order ?? []), ...(over?.orderBy ?? [])].map(({ value }) => value);
  return [...args, ...(filter ? [filter] : []), ...(over?.partitionBy ?? []), ...keys];
}

/** The outermost calls that pass a test, each once. */
export function findCalls(roots: readonly Syntax[], test: (call: CallSyntax) => boolean): CallSyntax[] {
  const seen = new Set<Syntax>();
  const found: CallSyntax[] = [];
  const visit = (syntax: Syntax): void => {
    if (syntax.kind !== 'call' || seen.has(syntax)) return;
    seen.add(syntax);
    if (test(syntax)) found.push(syntax);
    else partsOf(syntax).forEach(visit);
  };
  roots.forEach(visit);
  return found;
}
