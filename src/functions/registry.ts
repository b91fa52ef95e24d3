import { TastevinError } from '../base/errors.ts';
import type { Value } from '../base/types.ts';
import type { Reduction } from '../expr/aggregation.ts';
import type { Operation } from '../expr/expression.ts';
import type { AggregateFunction, FunctionFamily, ScalarFunction } from './definition.ts';
import { BUILT_IN_FAMILIES } from './families.ts';
import { coreOperation } from './operations.ts';
import type { FunctionRuntime, Reducer, ScalarBody } from './runtime.ts';

/** A function as completion and the reference show it. */
export interface FunctionDescription {
  readonly name: string;
  readonly aliases: readonly string[];
  readonly kind: 'scalar' | 'aggregate';
  readonly family: string;
  /** Each like `substr(text STRING, from INT, [to INT]) -> STRING`. */
  readonly signatures: readonly string[];
  readonly summary: string;
}

/** As in Pinot, `DATE_TRUNC` and `dateTrunc` are one name. */
export function canonicalName(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}

export class FunctionRegistry implements FunctionRuntime {
  private readonly families: FunctionFamily[] = [];
  private readonly scalars = new Map<string, ScalarFunction>();
  private readonly aggregates = new Map<string, AggregateFunction>();

  register(family: FunctionFamily): void {
    for (const definition of family.scalars ?? []) this.add(this.scalars, definition);
    for (const definition of family.aggregates ?? []) this.add(this.aggregates, definition);
    this.families.push(family);
  }

  scalar(name: string): ScalarFunction | undefined {
    return this.scalars.get(canonicalName(name));
  }

  aggregate(name: string): AggregateFunction | undefined {
    return this.aggregates.get(canonicalName(name));
  }

  /** Operators that have only a symbol are left out. */
  describe(): FunctionDescription[] {
    return this.families.flatMap(({ title, scalars = [], aggregates = [] }) =>
      [...scalars, ...aggregates].flatMap((definition) => {
        const [name, ...aliases] = definition.names.filter((candidate) => /^\w+$/.test(candidate));
        if (name === undefined) return [];
        const kind = this.aggregate(name) ? 'aggregate' : 'scalar';
        const signatures = definition.signatures.map((signature) => `${name}(${signature.replace(/ ?->/, ') ->')}`);
        return [{ name, aliases, kind, family: title, signatures, summary: definition.summary }];
      }),
    );
  }

  bodyOf(operation: Operation): ScalarBody {
    if (operation.kind !== 'call') {
      return { apply: coreOperation(operation), seesNulls: operation.kind === 'isNull', isDeterministic: true };
    }
    const definition = this.scalar(operation.name);
    const body = (definition?.prepare?.(operation) ?? definition?.apply) as ((...args: Value[]) => Value) | undefined;
    if (!definition || !body) throw missingBody(operation.name);
    return {
      apply: operation.args.length === 1 ? (args) => body(args[0]) : (args) => body(...args),
      seesNulls: definition.seesNulls ?? false,
      isDeterministic: !definition.isVolatile,
      isQuickFor: definition.isQuickFor,
    };
  }

  reducerOf(reduction: Reduction): Reducer {
    const reducer = this.aggregate(reduction.name)?.reducer?.(reduction);
    if (!reducer) throw missingBody(reduction.name);
    return reducer;
  }

  private add<T extends { names: readonly string[] }>(table: Map<string, T>, definition: T): void {
    for (const name of definition.names) {
      if (this.scalar(name) ?? this.aggregate(name)) {
        throw new TastevinError('CONFLICT', `There already is a function named ${name}.`);
      }
      table.set(canonicalName(name), definition);
    }
  }
}

export function createFunctionRegistry(): FunctionRegistry {
  const registry = new FunctionRegistry();
  for (const family of BUILT_IN_FAMILIES) registry.register(family);
  return registry;
}

function missingBody(name: string): TastevinError {
  return new TastevinError('INTERNAL', `The plan calls ${name}, which has no body in this registry.`);
}
