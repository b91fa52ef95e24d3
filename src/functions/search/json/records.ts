import { TastevinError } from '../../../base/errors.ts';
import { holds, type Formula } from './filter.ts';
import type { Scopes } from './flatten.ts';

/** Pinot refuses a document that has this many records, and there are never more outcomes than records. */
const MAX_COMBINATIONS = 100_000;

/** For some scopes of one document, the conditions that their own values meet, a bit each. */
export type Marks = Map<number, bigint>;

export function mark(marks: Marks, scope: number, condition: number): void {
  marks.set(scope, (marks.get(scope) ?? 0n) | (1n << BigInt(condition)));
}

export function satisfies(formula: Formula, outcome: bigint): boolean {
  return holds(formula, (condition) => ((outcome >> BigInt(condition)) & 1n) === 1n);
}

/**
 * The distinct sets of marks that a document's records have, among the records that pick marked scopes where they
 * can. `join` gives the marks of two parts of a record together.
 */
export function outcomesOf(
  marks: Marks,
  { parents, groups }: Scopes,
  join = (a: bigint, b: bigint) => a | b,
): bigint[] {
  const inner = new Map<number, Map<number, Set<bigint>>>([[0, new Map()]]);
  for (const marked of marks.keys()) {
    for (let scope = marked; !inner.has(scope); scope = parents[scope]) inner.set(scope, new Map());
  }
  let outcomes: bigint[] = [];
  // Inner scopes come first, and the document last.
  for (const scope of [...inner.keys()].sort((a, b) => b - a)) {
    outcomes = [marks.get(scope) ?? 0n];
    const fewestFirst = [...inner.get(scope)!.values()].sort((a, b) => a.size - b.size);
    for (const choices of fewestFirst) outcomes = crossed(outcomes, choices, join);
    inner.delete(scope);
    if (scope === 0) break;
    const siblings = inner.get(parents[scope])!;
    const group = siblings.get(groups[scope]) ?? new Set();
    for (const outcome of outcomes) group.add(outcome);
    siblings.set(groups[scope], group);
  }
  return outcomes;
}

function crossed(outcomes: bigint[], choices: Set<bigint>, join: (a: bigint, b: bigint) => bigint): bigint[] {
  if (outcomes.length > 1 && outcomes.length * choices.size > MAX_COMBINATIONS) {
    const remedy = 'Put the conditions on different arrays in filters of their own.';
    const fault = `The filter pairs the elements of a document's arrays in more than ${MAX_COMBINATIONS} ways.`;
    throw new TastevinError('LIMIT_EXCEEDED', `${fault} ${remedy}`);
  }
  const joined = new Set<bigint>();
  for (const outcome of outcomes) for (const choice of choices) joined.add(join(outcome, choice));
  return [...joined];
}
