import { canonicalName, type FunctionRegistry } from '../../functions/registry.ts';
import type { Syntax } from '../../sql/syntax.ts';
import type { Source } from './source.ts';

/** Numbers the expressions of one SELECT so that two spellings of the same one get the same number. */
export class SyntaxIds {
  private readonly byNode = new Map<Syntax, number>();
  private readonly byText = new Map<string, number>();

  constructor(
    private readonly source: Source,
    private readonly functions: FunctionRegistry,
  ) {}

  of(syntax: Syntax): number {
    const id = this.byNode.get(syntax) ?? this.intern(this.spell(syntax));
    this.byNode.set(syntax, id);
    return id;
  }

  private intern(text: string): number {
    if (!this.byText.has(text)) this.byText.set(text, this.byText.size);
    return this.byText.get(text)!;
  }

  private spell(syntax: Syntax): string {
    switch (syntax.kind) {
      case 'constant':
        return `${syntax.type} ${syntax.text}`;
      case 'star':
        return '*';
      case 'name': {
        const [found] = this.source.candidates(syntax);
        return found ? `column ${found.value.index}` : `name ${syntax.parts.join('.')}`;
      }
      case 'call': {
        const { name, args, isDistinct, filter } = syntax;
        const callee = this.functions.scalar(name)?.names[0] ?? canonicalName(name);
        return ['call', callee, isDistinct === true, filter && this.of(filter), args.map((arg) => this.of(arg))].join();
      }
    }
  }
}
