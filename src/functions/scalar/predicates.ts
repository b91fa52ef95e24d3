import { isArrayType, isNumeric } from '../../base/types.ts';
import { caseOf, connective, ifNull, isNull, literal, not, onAnyElement } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import { compare, isIn, requireConstants } from '../../expr/comparison.ts';
import type { ComparisonOperator, Expr } from '../../expr/expression.ts';
import {
  badArgument,
  compiledArgument,
  constantOf,
  type Dialect,
  type FunctionFamily,
  type ScalarFunction,
} from '../definition.ts';
import { likeMatcher, parseLikePattern } from '../like.ts';

/** Against a text column, the single-stage engine reads a number as text. The other reads the text as a number. */
function comparable(constant: Expr, other: Expr, { isMultistage }: Dialect): Expr {
  const isText = other.kind !== 'literal' && (other.type === 'STRING' || other.type === 'STRING_ARRAY');
  const becomesText = constant.type === 'BOOLEAN' || (!isMultistage && isNumeric(constant.type));
  return isText && constant.kind === 'literal' && becomesText ? castTo(constant, 'STRING') : constant;
}

export function compareIn(dialect: Dialect, operator: ComparisonOperator, a: Expr, b: Expr): Expr {
  return compare(operator, comparable(a, b, dialect), comparable(b, a, dialect));
}

function comparison(operator: ComparisonOperator, name: string): ScalarFunction {
  return {
    names: [name, operator],
    signatures: ['a ANY, b ANY -> BOOLEAN'],
    summary: `The same as \`a ${operator} b\`.`,
    lower: ([a, b], site) => compareIn(site, operator, a, b),
  };
}

/** A test and its opposite, such as `in` and `not_in`. */
function withOpposite(
  opposite: string,
  test: ScalarFunction & Required<Pick<ScalarFunction, 'lower'>>,
): ScalarFunction[] {
  const summary = `The opposite of \`${test.names[0]}\`.`;
  return [test, { ...test, names: [opposite], summary, lower: (args, site) => not(test.lower(args, site)) }];
}

function truthTest(value: boolean): ScalarFunction[] {
  return withOpposite(`is_not_${value}`, {
    names: [`is_${value}`],
    signatures: ['x BOOLEAN -> BOOLEAN'],
    summary: `The same as \`x IS ${String(value).toUpperCase()}\`: never null.`,
    lower: ([x]) => caseOf([value ? x : not(x), literal('BOOLEAN', true), literal('BOOLEAN', false)]),
  });
}

function between([x, low, high]: readonly Expr[], dialect: Dialect): Expr {
  if (isArrayType(x.type)) requireConstants([low, high]);
  return onAnyElement(x, (value) =>
    connective('and', [compareIn(dialect, '>=', value, low), compareIn(dialect, '<=', value, high)]),
  );
}

function escapeOf(arg: Expr | undefined): string {
  const escape = constantOf<string>(arg) ?? '\\';
  if (!/^.$/su.test(escape)) throw badArgument('The ESCAPE of a LIKE must be one character.');
  return escape;
}

export const PREDICATES: FunctionFamily = {
  title: 'Comparison and logic',
  scalars: [
    comparison('=', 'equals'),
    comparison('<>', 'not_equals'),
    comparison('<', 'less_than'),
    comparison('<=', 'less_than_or_equal'),
    comparison('>', 'greater_than'),
    comparison('>=', 'greater_than_or_equal'),
    {
      names: ['between'],
      signatures: ['x ANY, low SCALAR, high SCALAR -> BOOLEAN'],
      summary: 'Written `x BETWEEN low AND high`. Both ends are included.',
      lower: between,
    },
    {
      names: ['between symmetric'],
      signatures: ['x ANY, a SCALAR, b SCALAR -> BOOLEAN'],
      summary: 'Like BETWEEN, with the ends in either order.',
      lower: ([x, a, b], site) => connective('or', [between([x, a, b], site), between([x, b, a], site)]),
    },
    ...withOpposite('not_in', {
      names: ['in'],
      signatures: ['x ANY, value SCALAR... -> BOOLEAN'],
      summary: 'Written `x IN (value, ...)`.',
      lower: ([x, ...values], site) =>
        isIn(
          x,
          values.map((value) => comparable(value, x, site)),
        ),
    }),
    {
      names: ['like', 'likeVar'],
      signatures: [
        'text STRING, pattern STRING, [escape const STRING] -> BOOLEAN',
        'texts STRING_ARRAY, pattern const STRING, [escape const STRING] -> BOOLEAN',
      ],
      summary: 'Written `text LIKE pattern`, where `%` is any run of characters and `_` any one. It ignores case.',
      lower: ([text, pattern, escape], site) => {
        const constant = constantOf<string | null>(pattern);
        if (typeof constant !== 'string') return site.call();
        const parts = parseLikePattern(constant, escapeOf(escape));
        return onAnyElement(text, (value) => ({ kind: 'like', type: 'BOOLEAN', pattern: parts, args: [value] }));
      },
      prepare: ({ args }) => {
        const escape = escapeOf(args[2]);
        const matcherOf = compiledArgument(args[1], (pattern) => likeMatcher(parseLikePattern(pattern, escape)));
        return (text: string, pattern: string) => matcherOf(pattern)(text);
      },
    },
    ...withOpposite('is_not_null', {
      names: ['is_null'],
      signatures: ['x ANY -> BOOLEAN'],
      summary: 'The same as `x IS NULL`.',
      seesNulls: true,
      lower: ([x]) => isNull(x),
    }),
    ...withOpposite('is_not_distinct_from', {
      names: ['is_distinct_from'],
      signatures: ['a SCALAR, b SCALAR -> BOOLEAN'],
      summary: 'Written `a IS DISTINCT FROM b`: like `<>`, but two nulls are the same, and it is never null.',
      seesNulls: true,
      lower: ([a, b], site) => ifNull(compareIn(site, '<>', a, b), not(connective('and', [isNull(a), isNull(b)]))),
    }),
    ...truthTest(true),
    ...truthTest(false),
    ...(['and', 'or'] as const).map((kind): ScalarFunction => ({
      names: [kind],
      signatures: ['a BOOLEAN, b BOOLEAN... -> BOOLEAN'],
      summary: `Written \`a ${kind.toUpperCase()} b\`. Null stands for unknown.`,
      lower: (args) => connective(kind, args),
    })),
    { names: ['not'], signatures: ['x BOOLEAN -> BOOLEAN'], summary: 'Written `NOT x`.', lower: ([x]) => not(x) },
  ],
};
