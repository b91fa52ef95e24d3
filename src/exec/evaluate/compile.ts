import { columnsIn, type Expr } from '../../expr/expression.ts';
import { constantOf } from '../vectors/columns.ts';
import { repeat } from '../vectors/vector.ts';
import { compileAnyElement } from './any-element.ts';
import { compileCase } from './case.ts';
import { isCostly, isDeterministic, soleColumn, type Compiler, type Environment, type Evaluator } from './evaluator.ts';
import { searchingDictionary } from './id-run.ts';
import { compileLogic } from './logic.ts';
import { compileOperation } from './operation.ts';
import { perCombination, perEntry } from './per-entry.ts';
import { asSteady, perSpan } from './per-span.ts';
import { compileRange } from './range.ts';

type Compound = Exclude<Expr, { kind: 'column' | 'literal' }>;

/** Compiles expressions to closures that run kernels, once for each dictionary entry or span of time if it can. */
export function createCompiler(environment: Environment, usesSpans: boolean = true): Compiler {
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
    const perRow = bySpans(expr) ?? compileNode(expr, inner);
    if (!isDeterministic(expr, functions)) return perRow;
    const columns = [...columnsIn([expr])];
    if (columns.length === 1) return perEntry(columns[0], perRow, arena);
    return columns.length > 1 && isCostly(expr) ? perCombination(columns, perRow, arena) : perRow;
  }

  function bySpans(expr: Compound): Evaluator | undefined {
    const steady = usesSpans && asSteady(expr, functions);
    if (!steady) return undefined;
    const ofTime = createCompiler({ arena, functions }, false).value(steady.ofTime);
    // Compiled when first needed, since each of its steady parts would be compiled twice in turn.
    let compiled: Evaluator | undefined;
    const perRow: Evaluator = (batch) => (compiled ??= compileNode(expr, inner))(batch);
    return perSpan(steady.calls, { timeOf: inner.value(steady.time), ofTime, perRow }, arena);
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

function compileNode(expr: Compound, compiler: Compiler): Evaluator {
  switch (expr.kind) {
    case 'and':
      return compileRange(expr, compiler) ?? compileLogic(expr, true, compiler);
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
