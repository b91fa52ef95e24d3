import type { Expr } from '../../expr/expression.ts';
import { constantOf } from '../vectors/columns.ts';
import { repeat } from '../vectors/vector.ts';
import { compileAnyElement } from './any-element.ts';
import { compileCase } from './case.ts';
import { soleColumn, type Compiler, type Environment, type Evaluator } from './evaluator.ts';
import { searchingDictionary } from './id-run.ts';
import { compileLogic } from './logic.ts';
import { compileOperation } from './operation.ts';
import { perEntry } from './per-entry.ts';

/** Compiles expressions to closures that run kernels, once for each dictionary entry where that is less work. */
export function createCompiler(environment: Environment): Compiler {
  const { arena, functions, onRowsTested } = environment;
  const compiler: Compiler = { ...environment, value, condition };
  // Work on a dictionary's entries, or inside one test, is not a look at more rows.
  const inner = onRowsTested ? createCompiler({ arena, functions }) : compiler;
  return compiler;

  function value(expr: Expr): Evaluator {
    if (expr.kind === 'column') return (batch) => batch.column(expr.index);
    if (expr.kind === 'literal') {
      const constant = constantOf(expr.type, expr.value, 0, arena);
      return (batch) => repeat(constant, batch.length);
    }
    const perRow = compileNode(expr, inner);
    const column = soleColumn(expr, functions);
    return column === undefined ? perRow : perEntry(column, perRow, arena);
  }

  function condition(expr: Expr, keepsNulls: boolean): Evaluator {
    const isLogic = expr.kind === 'and' || expr.kind === 'or' || expr.kind === 'not';
    if (isLogic && soleColumn(expr, functions) === undefined) return compileLogic(expr, keepsNulls, compiler);
    const test = searchingDictionary(expr, keepsNulls, value(expr), arena);
    if (!onRowsTested) return test;
    return (batch) => {
      const result = test(batch);
      if (result.kind !== 'constant') onRowsTested(batch.length);
      return result;
    };
  }
}

function compileNode(expr: Exclude<Expr, { kind: 'column' | 'literal' }>, compiler: Compiler): Evaluator {
  switch (expr.kind) {
    case 'and':
    case 'or':
    case 'not':
      return compileLogic(expr, true, compiler);
    case 'case':
      return compileCase(expr, compiler);
    case 'anyElement':
      return compileAnyElement(expr, compiler);
    default:
      return compileOperation(expr, compiler);
  }
}
