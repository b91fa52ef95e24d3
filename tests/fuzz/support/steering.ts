/** Who Tastevin is compared with, and in which dialect. */
export interface Target {
  readonly peer: 'pinot' | 'duckdb' | 'tastevin';
  readonly isSingleStage: boolean;
  readonly seesNulls: boolean;
}

const pinot = ({ peer }: Target) => peer === 'pinot';
const pinotWithNulls = (target: Target) => pinot(target) && target.seesNulls;
const pinotWithoutNulls = (target: Target) => pinot(target) && !target.seesNulls;
const duckdb = ({ peer }: Target) => peer === 'duckdb';

/** All that the generator steers round, and for whom. Each name must have its row in docs/differences.md. */
export const REASONS = {
  'utf-16': duckdb,
  'group-offset': pinot,
  'lone-having': pinot,
  'text-extremes': pinot,
  'boolean-text': pinot,
  'empty-types': pinot,
  'lone-constants': pinot,
  'lost-statistics': duckdb,
  'negated-with-filter': pinot,
  'sorted-groups': pinot,
  'asof-null': duckdb,
  'folded-comparison': pinotWithNulls,
  'case-nullness': pinotWithoutNulls,
  'statistics-nulls': pinotWithNulls,
  'split-emoji': pinot,
  'decimal-scale': pinot,
  'empty-variance': pinot,
  'rewritten-names': pinot,
  'having-filter': pinot,
  'negative-zero': pinot,
  'one-sample': pinotWithNulls,
  'empty-array': pinot,
  'choice-types': pinot,
  'limited-nulls': pinotWithNulls,
  'list-group-nulls': pinotWithNulls,
  'lost-group-nulls': pinotWithNulls,
  'null-lists': pinotWithNulls,
  'negated-filter': pinotWithNulls,
  'float-constant': (target: Target) => pinot(target) || duckdb(target),
  'refused-expression': pinot,
  'refused-grouping': pinot,
};

export type Reason = keyof typeof REASONS;

/** `FUZZ_ALLOW` names reasons to ignore, which shows whether they still hold. */
const allowed = process.env.FUZZ_ALLOW?.split(',') ?? [];

export const avoids = (target: Target, reason: Reason) => REASONS[reason](target) && !allowed.includes(reason);
