import { comparatorFor } from '../../base/compare.ts';
import type { Scalar } from '../../base/types.ts';
import type { ComparisonOperator, Expr } from '../../expr/expression.ts';
import type { ColumnMeta } from '../../segment/metadata.ts';

/** What a segment's metadata says of one column, as the scan will see it. */
export interface Bounds {
  readonly type: ColumnMeta['type'];
  /** Of the values that are not null; both absent if unknown. */
  readonly min?: Scalar;
  readonly max?: Scalar;
  readonly hasNulls: boolean;
  readonly hasValues: boolean;
}

/** Whether a condition can be true for some row of a segment, and whether it can be false or null for some. */
export interface Outcomes {
  readonly canHold: boolean;
  readonly canFail: boolean;
}

const UNKNOWN: Outcomes = { canHold: true, canFail: true };

/** Undefined where the bounds do not cover the default values that a scan without nulls reads. */
export function boundsOf(stored: ColumnMeta, rowCount: number, seesNulls: boolean): Bounds | undefined {
  const { type, min, max, nullCount } = stored;
  if (nullCount > 0 && !seesNulls) return undefined;
  return { type, min, max, hasNulls: nullCount > 0, hasValues: nullCount < rowCount };
}

export function outcomesOf(condition: Expr, boundsAt: (column: number) => Bounds | undefined): Outcomes {
  if (condition.kind === 'literal') return { canHold: condition.value === true, canFail: condition.value !== true };
  if (condition.kind === 'and' || condition.kind === 'or') {
    const parts = condition.args.map((arg) => outcomesOf(arg, boundsAt));
    const [holding, failing] = condition.kind === 'and' ? (['every', 'some'] as const) : (['some', 'every'] as const);
    return { canHold: parts[holding]((part) => part.canHold), canFail: parts[failing]((part) => part.canFail) };
  }
  if (condition.kind === 'not' && condition.args[0].kind === 'isNull') {
    const { canHold, canFail } = outcomesOf(condition.args[0], boundsAt);
    return { canHold: canFail, canFail: canHold };
  }
  if (condition.kind !== 'compare' && condition.kind !== 'in' && condition.kind !== 'isNull') return UNKNOWN;

  const [subject, other] = condition.args;
  const bounds = subject.kind === 'column' ? boundsAt(subject.index) : undefined;
  if (!bounds) return UNKNOWN;
  if (condition.kind === 'isNull') return { canHold: bounds.hasNulls, canFail: bounds.hasValues };
  if (!bounds.hasValues) return { canHold: false, canFail: true };
  if (condition.kind === 'in') {
    return { canHold: condition.values.some((value) => against(bounds, '=', value as Scalar).canHold), canFail: true };
  }
  if (other?.kind !== 'literal' || other.value === null) return UNKNOWN;
  return against(bounds, condition.operator, other.value as Scalar);
}

function against({ type, min, max, hasNulls }: Bounds, operator: ComparisonOperator, value: Scalar): Outcomes {
  if (min === undefined || max === undefined) return UNKNOWN;
  const compare = comparatorFor(type);
  const [low, high] = [compare(min, value), compare(max, value)];
  const cases = [
    { occurs: low < 0, passes: operator.startsWith('<') },
    { occurs: low <= 0 && high >= 0, passes: operator.endsWith('=') },
    { occurs: high > 0, passes: operator.includes('>') },
  ].filter(({ occurs }) => occurs);
  return { canHold: cases.some(({ passes }) => passes), canFail: hasNulls || cases.some(({ passes }) => !passes) };
}
