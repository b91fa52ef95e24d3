import { holds, pairsElements, readPath, type Condition, type JsonFilter } from './filter.ts';
import { flatten, type FlatDocument, type JsonOptions } from './flatten.ts';
import { mark, outcomesOf, satisfies, type Marks } from './records.ts';

const EVERY_RECORD: JsonFilter = { conditions: [], formula: { kind: 'and', parts: [] }, isNegated: false };

export function jsonMatcher(filter: JsonFilter, options: JsonOptions): (json: string) => boolean {
  const { conditions, formula, isNegated } = filter;
  const forEachMet = conditionFinder(conditions);
  const isPaired = pairsElements(filter);
  const hasRecord = (document: FlatDocument): boolean => {
    const met = new Set<number>();
    const marks: Marks = new Map();
    forEachMet(document, (condition, scope) => {
      met.add(condition);
      if (isPaired) mark(marks, scope, condition);
    });
    if (!holds(formula, (condition) => met.has(condition))) return false;
    return !isPaired || outcomesOf(marks, document).some((outcome) => satisfies(formula, outcome));
  };
  return (json) => hasRecord(flatten(json, options)) !== isNegated;
}

/** The values at a path that share a record with what the filter asks for, in the document's order. */
export function jsonExtractor(path: string, options: JsonOptions, filter = EVERY_RECORD): (json: string) => string[] {
  const { key, subscripts } = readPath(path);
  const conditions = [...filter.conditions, ...subscripts];
  const forEachMet = conditionFinder(conditions);
  const atSubscripts = { kind: 'and', parts: subscripts.map((_, i) => filter.conditions.length + i) } as const;
  // Above the conditions' bits, an outcome says which value its record has, counted from 1.
  const shift = BigInt(conditions.length);
  const join = (a: bigint, b: bigint): bigint => (b >> shift ? BigInt.asUintN(conditions.length, a) : a) | b;
  return (json) => {
    const document = flatten(json, options);
    const found = document.leaves.filter((leaf) => leaf.key === key);
    if (conditions.length === 0) return found.map(({ value }) => value);
    // A record that lacks a key can pass, so the scopes with no marks count too.
    const marks: Marks = new Map(filter.isNegated ? document.leaves.map(({ scope }) => [scope, 0n]) : []);
    found.forEach(({ scope }, i) => marks.set(scope, BigInt(i + 1) << shift));
    forEachMet(document, (condition, scope) => mark(marks, scope, condition));
    const passing = outcomesOf(marks, document, join).filter(
      (outcome) => satisfies(atSubscripts, outcome) && satisfies(filter.formula, outcome) !== filter.isNegated,
    );
    const kept = new Set(passing.map((outcome) => Number(outcome >> shift) - 1));
    return found.filter((_, i) => kept.has(i)).map(({ value }) => value);
  };
}

function conditionFinder(
  conditions: readonly Condition[],
): (document: FlatDocument, onMet: (condition: number, scope: number) => void) => void {
  const byKey = new Map<string, number[]>();
  conditions.forEach(({ key }, i) => byKey.set(key, [...(byKey.get(key) ?? []), i]));
  return ({ leaves }, onMet) => {
    for (const { key, value, scope } of leaves) {
      for (const i of byKey.get(key) ?? []) if (conditions[i].test?.(value) ?? true) onMet(i, scope);
    }
  };
}
