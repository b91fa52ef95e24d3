import { arithmetic, literal } from '../../expr/build.ts';
import { castTo, commonType, isInteger, numericOperand } from '../../expr/coerce.ts';
import type { ArithmeticOperator, Expr } from '../../expr/expression.ts';
import type { CallSite, FunctionFamily, ScalarFunction } from '../definition.ts';

/** The single-stage engine computes in doubles. The multi-stage one keeps the wider operand's type, as SQL does. */
function compute(operator: ArithmeticOperator, a: Expr, b: Expr, { isMultistage, followsAggregation }: CallSite): Expr {
  const operands = [numericOperand(a), numericOperand(b)];
  const [left, right] = operands;
  const inType = (type: Expr['type']): Expr => arithmetic(operator, castTo(left, type), castTo(right, type));
  const common = commonType(operands);
  if (!isMultistage) {
    // Pinot folds whole constants exactly, which `now() - 1000` relies on, and its broker computes `COUNT(*) + 1` alike.
    const isExact = operands.every(({ kind, type }) => (followsAggregation || kind === 'literal') && isInteger(type));
    if (isExact && operator !== '/' && operator !== '%') return inType('LONG');
    const hasDecimal = operands.some((operand) => operand.type === 'BIG_DECIMAL' && operand.kind !== 'literal');
    return inType(hasDecimal && operator !== '%' ? 'BIG_DECIMAL' : 'DOUBLE');
  }
  const isFloatAndInteger =
    operands.some(({ type }) => type === 'FLOAT') && operands.some(({ type }) => isInteger(type));
  return isFloatAndInteger && common !== 'FLOAT' ? castTo(inType('DOUBLE'), 'FLOAT') : inType(common);
}

function operator(symbol: ArithmeticOperator, names: readonly string[], summary: string): ScalarFunction {
  return {
    names: [...names, symbol],
    signatures: ['a NUMBER, b NUMBER -> NUMBER'],
    summary,
    lower: ([a, b], site) => compute(symbol, a, b, site),
  };
}

function chained(symbol: ArithmeticOperator, names: readonly string[], summary: string): ScalarFunction {
  // Halving keeps a long list from nesting deeply. Short ones go left to right, as in Pinot.
  const combine = (args: readonly Expr[], site: CallSite): Expr => {
    if (args.length <= 16) return args.reduce((a, b) => compute(symbol, a, b, site));
    const half = args.length >> 1;
    return compute(symbol, combine(args.slice(0, half), site), combine(args.slice(half), site), site);
  };
  return { names: [...names, symbol], signatures: ['a NUMBER, b NUMBER... -> NUMBER'], summary, lower: combine };
}

export const ARITHMETIC_OPERATORS: FunctionFamily = {
  title: 'Arithmetic',
  scalars: [
    chained('+', ['plus', 'add'], 'The same as `a + b`.'),
    operator('-', ['minus', 'sub'], 'The same as `a - b`.'),
    chained('*', ['times', 'mult'], 'The same as `a * b`.'),
    operator('/', [], 'Divides. In the multi-stage dialect, two integers give an integer.'),
    operator('%', ['mod'], 'The same as `a % b`: the remainder, with the sign of `a`.'),
    {
      names: ['unary -'],
      signatures: ['x NUMBER -> NUMBER'],
      summary: 'Changes the sign.',
      lower: ([x], site) => compute('*', x, literal('INT', -1), site),
    },
    {
      names: ['div', 'divide'],
      signatures: ['a DOUBLE, b DOUBLE, [ifZero DOUBLE] -> DOUBLE'],
      summary: 'Divides as doubles, in either dialect. Gives `ifZero`, if there is one, when `b` is 0.',
      lower: ([a, b, ifZero], site) => (ifZero ? site.call() : arithmetic('/', a, b)),
      apply: (a: number, b: number, ifZero: number) => (b === 0 ? ifZero : a / b),
    },
  ],
};
