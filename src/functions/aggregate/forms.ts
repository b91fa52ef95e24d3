// What the definitions of aggregates share.
import { elementType, isArrayType, type Value } from '../../base/types.ts';
import type { Aggregation } from '../../expr/aggregation.ts';
import { column, ifNull, literal } from '../../expr/build.ts';
import type { Expr } from '../../expr/expression.ts';
import type { AggregateFunction, AggregateSite, WrittenCall } from '../definition.ts';
import { matchSignature } from '../signature.ts';

/** Lowers an aggregate of single values over the elements of some arrays. */
export function ofElements(values: Expr, site: AggregateSite, lower: (x: Expr, site: AggregateSite) => Expr): Expr {
  const aggregate = (each: Aggregation): Expr =>
    site.aggregate({ kind: 'elements', type: each.type, args: [values], each });
  return lower(column(elementType(values.type), 0), {
    ...site,
    aggregate,
    reduce: (name, type, args, parameters = []) => aggregate({ kind: 'reduce', name, type, args, parameters }),
  });
}

/** Lets the first argument be an array too, which stands for its elements. The others must be constants. */
export function takingArrays(plain: AggregateFunction): AggregateFunction {
  const { names, signatures, lower } = plain;
  return {
    ...plain,
    signatures: [...signatures, ...signatures.map(withArrayFirst)],
    lower: ([first, ...rest], site) =>
      isArrayType(first.type)
        ? ofElements(first, site, (x, each) => lower(matchSignature(names[0], signatures, [x, ...rest]).args, each))
        : lower([first, ...rest], site),
  };
}

export function withArrayFirst(signature: string): string {
  return signature.replace(/^\w+ \w+/, 'values ARRAY').replace('the type of x', 'the type of an element');
}

/** For the aggregates that Pinot never lets be null. */
export function orElse(result: Expr, value: Value): Expr {
  return ifNull(result, literal(result.type, value));
}

/** Pinot leaves most aggregates' settings out of their column's name. */
export function firstArgumentOnly({ name, texts }: WrittenCall): string {
  return `${name}(${texts[0]})`;
}
