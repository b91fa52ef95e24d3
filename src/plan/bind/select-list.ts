import type { FunctionRegistry } from '../../functions/registry.ts';
import { makeCall } from '../../sql/limits.ts';
import { errorAt } from '../../sql/place.ts';
import type { Name, SelectItem, Syntax } from '../../sql/syntax.ts';
import type { Source } from './source.ts';
import type { SyntaxIds } from './syntax-ids.ts';

/** The items of a SELECT, and the aliases and positions by which later clauses name them. */
export class SelectList {
  readonly items: readonly SelectItem[];
  private readonly aliases = new Map<string, Syntax[]>();
  private readonly itemIds: ReadonlySet<number>;
  private readonly aggregated = new Map<Syntax, boolean>();

  constructor(
    written: readonly SelectItem[],
    private readonly source: Source,
    private readonly ids: SyntaxIds,
    private readonly functions: FunctionRegistry,
  ) {
    this.items = written.flatMap((item) =>
      item.value.kind === 'star' && item.alias === undefined
        ? source.expand(item.value).map((value) => ({ value }))
        : [item],
    );
    for (const { value, alias } of this.items) {
      const key = alias?.toLowerCase();
      if (key !== undefined && !this.aliases.get(key)?.push(value)) this.aliases.set(key, [value]);
    }
    this.itemIds = new Set(this.items.map(({ value }) => ids.of(value)));
  }

  hasAlias({ parts }: Name): boolean {
    return parts.length === 1 && this.aliases.has(parts[0].toLowerCase());
  }

  hasAggregate(syntax: Syntax): boolean {
    if (syntax.kind !== 'call') return false;
    const found =
      this.aggregated.get(syntax) ??
      (this.functions.aggregate(syntax.name) !== undefined || syntax.args.some((arg) => this.hasAggregate(arg)));
    this.aggregated.set(syntax, found);
    return found;
  }

  /** A lone name is an alias before it is a column, unless that is an aggregate. In an expression, columns win. */
  inGroupBy(syntax: Syntax): Syntax {
    const item = this.atPosition(syntax, 'GROUP BY') ?? this.aliased(syntax);
    const isShadowed = syntax.kind === 'name' && item && this.hasAggregate(item) && this.isColumn(syntax);
    return item && !isShadowed ? item : this.substitute(syntax, true);
  }

  inOrderBy(syntax: Syntax): Syntax {
    return this.atPosition(syntax, 'ORDER BY') ?? this.inHaving(syntax);
  }

  /** Aliases win over columns, except inside an aggregate or a repeat of an item. */
  inHaving(syntax: Syntax): Syntax {
    return this.substitute(syntax, false);
  }

  private substitute(syntax: Syntax, columnsWin: boolean): Syntax {
    if (syntax.kind === 'name') return columnsWin && this.isColumn(syntax) ? syntax : (this.aliased(syntax) ?? syntax);
    if (syntax.kind !== 'call' || this.aliases.size === 0 || this.itemIds.has(this.ids.of(syntax))) return syntax;
    const { name, isDistinct, filter } = syntax;
    const inner = (arg: Syntax): Syntax => this.substitute(arg, columnsWin || !!this.functions.aggregate(name));
    return makeCall(name, syntax.args.map(inner), syntax, { isDistinct, filter: filter && inner(filter) });
  }

  private isColumn(name: Name): boolean {
    return this.source.candidates(name).length > 0;
  }

  private aliased(syntax: Syntax): Syntax | undefined {
    if (syntax.kind !== 'name' || !this.hasAlias(syntax)) return undefined;
    const [first, ...others] = this.aliases.get(syntax.parts[0].toLowerCase())!;
    if (others.every((other) => this.ids.of(other) === this.ids.of(first))) return first;
    throw errorAt(syntax, 'SQL_VALIDATION', `More than one item has the alias ${syntax.parts[0]}. Rename one.`);
  }

  private atPosition(syntax: Syntax, clause: string): Syntax | undefined {
    if (syntax.kind !== 'constant' || syntax.type !== 'number' || !/^-?\d+$/.test(syntax.text)) return undefined;
    const item = this.items[Number(syntax.text) - 1] as SelectItem | undefined;
    if (item) return item.value;
    const message = `${clause} ${syntax.text} is not a position in SELECT, which has 1 to ${this.items.length}.`;
    throw errorAt(syntax, 'SQL_VALIDATION', message);
  }
}
