// Sets of the values whose rows pass conditions, for funnels and theta sketches.
import { elementType, type Scalar, type SqlType, type Value } from '../../base/types.ts';
import { badArgument } from '../definition.ts';
import { identityFor } from '../identity.ts';
import type { Reducer } from '../runtime.ts';
import { plainCodec } from './states.ts';

type Values = Set<unknown>;

/** The arguments are a value or an array of them, then a condition for each set. */
export function setsByCondition(type: SqlType, count: number, finish: (sets: Values[]) => Value): Reducer<Values[]> {
  const identity = identityFor(elementType(type));
  const codec = plainCodec<unknown[][]>();
  return {
    start: () => Array.from({ length: count }, () => new Set()),
    add(sets, args) {
      const values = (Array.isArray(args[0]) ? args[0] : [args[0]]) as Scalar[];
      for (let at = 0; at < count; at++) if (args[at + 1]) for (const value of values) sets[at].add(identity(value));
      return sets;
    },
    merge: (sets, others) => sets.map((set, at) => addAll(set, others[at])),
    finish,
    serialize: (sets) => codec.serialize(sets.map((set) => [...set])),
    deserialize: (bytes) => codec.deserialize(bytes).map((values) => new Set(values)),
  };
}

function addAll(set: Values, others: Values): Values {
  for (const value of others) set.add(value);
  return set;
}

export function intersection(a: Values, b: Values): Values {
  return new Set([...a].filter((value) => b.has(value)));
}

const OPERATIONS = new Map<string, (operands: Values[]) => Values | undefined>([
  ['setunion(', (operands) => operands.reduce(addAll, new Set())],
  ['setintersect(', (operands) => operands.reduce(intersection)],
  ['setdiff(', ([a, b, more]) => (more ? undefined : new Set([...a].filter((value) => !b.has(value))))],
]);

/** Computes a text such as `SET_DIFF($1, SET_UNION($2, $3))`, which may nest to any depth. */
export function evaluateSets(text: string, sets: readonly Values[]): Values {
  const malformed = (): never => {
    throw badArgument(
      `'${text}' is not a set. Write one with $0 to $${sets.length - 1}, SET_UNION(a, b, ...), ` +
        'SET_INTERSECT(a, b, ...) and SET_DIFF(a, b).',
    );
  };
  const calls = [{ name: '', operands: [] as Values[] }];
  const squeezed = text.toLowerCase().replace(/[\s_]/g, '');
  for (const [token] of squeezed.matchAll(/\$\d+|[a-z]+\(?|[^,]/g)) {
    if (OPERATIONS.has(token)) {
      calls.push({ name: token, operands: [] });
      continue;
    }
    const call = token === ')' && calls.length > 1 ? calls.pop()! : undefined;
    const named = /^\$\d/.test(token) ? sets[Number(token.slice(1))] : undefined;
    const set = call && call.operands.length > 1 ? OPERATIONS.get(call.name)!(call.operands) : named;
    calls.at(-1)!.operands.push(set ?? malformed());
  }
  return calls.length === 1 && calls[0].operands.length === 1 ? calls[0].operands[0] : malformed();
}
