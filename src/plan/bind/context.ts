import type { SqlType } from '../../base/types.ts';
import type { Dialect } from '../../functions/definition.ts';
import type { FunctionRegistry } from '../../functions/registry.ts';
import type { Schema } from '../../model/schema.ts';
import type { TableConfig } from '../../model/table-config.ts';
import type { Plan } from '../plan.ts';
import type { SizeBudget } from './budget.ts';

/** The part of a catalog's snapshot that gives names their meaning. */
export interface Tables {
  readonly schemas: ReadonlyMap<string, Schema>;
  /** By name with the type suffix. */
  readonly tables: ReadonlyMap<string, { readonly config: TableConfig; readonly inferredColumns?: readonly string[] }>;
}

/** What binding an expression needs, in a query or outside one. */
export interface ExpressionContext {
  readonly functions: FunctionRegistry;
  readonly dialect: Dialect;
  /** Epoch millis. */
  readonly now: number;
  readonly budget: SizeBudget;
}

export interface QueryContext extends ExpressionContext {
  readonly tables: Tables;
  /** Whether `*` lists a table's columns by name, as Pinot does, or in the order of its file or schema. */
  readonly sortsStar: boolean;
  readonly tablesRead: Set<string>;
}

/** A bound query. */
export interface Relation {
  readonly plan: Plan;
  readonly columns: readonly { readonly name: string; readonly type: SqlType }[];
}
