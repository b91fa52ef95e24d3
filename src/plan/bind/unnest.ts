import { isArrayType, elementType } from '../../base/types.ts';
import { caseOf, column, ifNull, literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import { compare } from '../../expr/comparison.ts';
import type { Expr } from '../../expr/expression.ts';
import { errorAt, notSupported } from '../../sql/place.ts';
import type { JoinItem, UnnestItem } from '../../sql/syntax.ts';
import type { QueryContext } from './context.ts';
import { where } from './join.ts';
import { RowBinder } from './row-binder.ts';
import { renamed, Source, type SourceColumn } from './source.ts';

/** Several arrays are read side by side, and the shorter ones padded with nulls. */
export function bindUnnest(left: Source, item: UnnestItem, join: JoinItem | undefined, context: QueryContext): Source {
  const binder = new RowBinder(left, context);
  const { rows } = binder;
  const arrays = item.arrays.map((syntax) => {
    const array = binder.bind(syntax);
    if (isArrayType(array.type)) return array;
    throw errorAt(
      syntax,
      'SQL_VALIDATION',
      `UNNEST needs an array or a multi-value column, but this is a ${array.type}.`,
    );
  });
  const keepsEmpty = join?.type === 'left';
  if (keepsEmpty && join.on && !(join.on.kind === 'constant' && join.on.text === 'true')) {
    throw notSupported(join.on, 'a condition on LEFT JOIN UNNEST', 'Write ON TRUE.');
  }
  const lengthOf = (array: Expr): Expr => ifNull(binder.apply('arrayLength', [array]), literal('INT', 0));
  // The positions of several arrays are those of the longest. Its elements are not read, so text serves for all.
  const longest =
    arrays.length === 1
      ? arrays[0]
      : arrays
          .map((array) => castTo(array, 'STRING_ARRAY'))
          .reduce((best, array) => {
            const held = column(best.type, rows.hold([best])[0]);
            return caseOf([compare('>', lengthOf(array), lengthOf(held)), array, held]);
          });
  const [element, position] = rows.extend({ kind: 'unnest', input: rows.plan, array: longest, keepsEmpty });
  const elements =
    arrays.length === 1
      ? [element]
      : arrays.map((array) =>
          caseOf([
            compare('<=', position, lengthOf(array)),
            binder.apply('item', [array, position]),
            literal(elementType(array.type), null),
          ]),
        );
  const values = item.hasOrdinality ? [...elements, position] : elements;
  const qualifiers = item.alias === undefined ? [] : [item.alias.toLowerCase()];
  const columns = rows.hold(values).map((index, i): SourceColumn => {
    const value = column(values[i].type, index);
    const own = values.length === 1 ? item.alias : i === arrays.length ? 'ORDINALITY' : undefined;
    return { name: own ?? `EXPR$${i}`, qualifiers, value, withNulls: value };
  });
  const source = new Source(rows.plan, [...left.columns, ...renamed(columns, item)]);
  return keepsEmpty ? source : where(source, join?.on, context);
}
