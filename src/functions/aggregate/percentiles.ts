// Pinot's other percentiles. Those that it estimates from a sketch are exact here.
import { formatDouble } from '../../base/number-text.ts';
import { literal } from '../../expr/build.ts';
import { castTo } from '../../expr/coerce.ts';
import type { Expr } from '../../expr/expression.ts';
import { constantOf } from '../definition.ts';
import type { AggregateFunction, AggregateSite, FunctionFamily, WrittenCall } from '../definition.ts';
import { ofElements, orElse, takingArrays, withArrayFirst } from './forms.ts';
import { PERCENTILE, percentileLabel, percentileOf, percentOf } from './statistics.ts';

const LEAST_LONG = -(2n ** 63n);
const DEFAULT_COMPRESSION = 100;

interface Estimate {
  readonly name: string;
  readonly signature: string;
  readonly summary: string;
  readonly lower: (x: Expr, percent: number, site: AggregateSite) => Expr;
  /** What stands for null over no values. */
  readonly whenEmpty: number | bigint;
  readonly label?: AggregateFunction['label'];
}

const doubleAt: Estimate['lower'] = (x, percent, site) => percentileOf(castTo(x, 'DOUBLE'), percent, 'past', site);

const EST: Estimate = {
  name: 'percentileEst',
  signature: 'x NUMBER, percent const DOUBLE -> LONG',
  summary: 'The percentile of the values cut to integers.',
  lower: (x, percent, site) => percentileOf(castTo(x, 'LONG'), percent, 'past', site),
  whenEmpty: LEAST_LONG,
};

const T_DIGEST: Estimate = {
  name: 'percentileTDigest',
  signature: 'x NUMBER, percent const DOUBLE, [compression const INT] -> DOUBLE',
  summary: 'The percentile, or NaN over no values.',
  lower: (x, percent, site) => orElse(doubleAt(x, percent, site), NaN),
  whenEmpty: NaN,
  label: (call: WrittenCall) => {
    const compression = constantOf<number>(call.args[2]) ?? DEFAULT_COMPRESSION;
    const percent = formatDouble(constantOf<number>(call.args[1])!);
    return compression === DEFAULT_COMPRESSION
      ? percentileLabel(call)
      : `${call.name}(${call.texts[0]}, ${percent}, ${compression})`;
  },
};

const KLL: Estimate = {
  name: 'percentileKLL',
  signature: 'x NUMBER, percent const DOUBLE, [k const INT] -> DOUBLE',
  summary: 'The first value with `percent` of all at or before it.',
  lower: (x, percent, site) => percentileOf(castTo(x, 'DOUBLE'), percent, 'reaching', site),
  whenEmpty: NaN,
};

const SMART: Estimate = {
  name: 'percentileSmartTDigest',
  signature: 'x NUMBER, percent const DOUBLE, [settings const STRING] -> DOUBLE',
  summary: 'The percentile.',
  lower: doubleAt,
  whenEmpty: -Infinity,
};

const EXACT: Estimate = { ...SMART, name: 'percentile', signature: 'x NUMBER, percent const DOUBLE -> DOUBLE' };

function ofValues({
  name,
  signature,
  summary,
  lower,
  whenEmpty,
  label = percentileLabel,
}: Estimate): AggregateFunction {
  return takingArrays({
    names: [name],
    signatures: [signature],
    summary: `${summary} Exact here, where Pinot estimates it.`,
    lower: ([x, rank], site) => site.orWhenEmpty(lower(x, percentOf(rank), site), whenEmpty),
    label,
  });
}

function ofArrays({ name, signature, lower, whenEmpty, label = percentileLabel }: Estimate): AggregateFunction {
  return {
    names: [`${name}MV`],
    signatures: [withArrayFirst(signature)],
    summary: `\`${name}\` of the elements of all rows. It is never null.`,
    lower: ([values, rank], site) =>
      ofElements(values, site, (x, each) => orElse(lower(x, percentOf(rank), each), whenEmpty)),
    label,
  };
}

const DEFINITIONS = [...[EST, T_DIGEST, KLL, SMART].map(ofValues), ...[EXACT, EST, T_DIGEST, KLL].map(ofArrays)];

/** Such as `percentile90` and `percentileEst50MV`. */
function withRankInName(name: string): AggregateFunction | undefined {
  const [, stem, rank, suffix = ''] = /^(percentile(?:est|tdigest|kll)?)(\d+)(mv)?$/.exec(name) ?? [];
  const plain = [PERCENTILE, ...DEFINITIONS].find(({ names }) => names[0].toLowerCase() === `${stem}${suffix}`);
  return (
    plain && {
      names: [name],
      signatures: plain.signatures.map((signature) => signature.replace(/, .* ->/, ' ->')),
      summary: plain.summary,
      lower: ([x], site) => plain.lower([x, literal('DOUBLE', Number(rank))], site),
    }
  );
}

export const PERCENTILES: FunctionFamily = {
  title: 'More percentiles',
  aggregates: DEFINITIONS,
  aggregateNamed: withRankInName,
};
