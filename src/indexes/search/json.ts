import { TastevinError } from '../../base/errors.ts';
import { pairsElements, type Condition, type Formula } from '../../functions/search/json/filter.ts';
import { flatten, type FlatDocument, type JsonOptions } from '../../functions/search/json/flatten.ts';
import { parseJsonFilter } from '../../functions/search/json/parse-filter.ts';
import { mark, outcomesOf, satisfies, type Marks } from '../../functions/search/json/records.ts';
import type { Column } from '../../vector/column.ts';
import type { IndexKind } from '../kind.ts';
import type { BitSet } from './bit-set.ts';
import { partsBut, searchIn } from './search-call.ts';
import { TermBuilder } from './term-builder.ts';
import { TermIndex, type Found } from './term-index.ts';

/**
 * A term is a key and a value, and its place is its scope. The parts `parents` and `groups` hold each document's
 * scopes, so the index grows with the documents, not with the product of their arrays' lengths. The lookup is a filter.
 */
export const JSON_INDEX: IndexKind<JsonOptions, undefined, string> = {
  title: 'JSON index',

  async build({ name, options }, source) {
    if (!['STRING', 'JSON'].includes(source.meta(name).type)) return { passedOver: 'the column is not a single text' };
    const builder = new TermBuilder<string>(await source.read(name));
    const { length } = builder.documents;
    const [parents, groups, listOffsets] = [[] as number[], [] as number[], new Int32Array(length + 1)];
    builder.documents.forEach((json, document) => {
      const flat = flattenIn(json, options, `the column ${name} of ${source.name}`);
      for (const { key, value, scope } of flat.leaves) builder.add(prefixOf(key) + value, document, scope);
      for (let scope = 0; scope < flat.parents.length; scope++) {
        parents.push(flat.parents[scope]);
        groups.push(flat.groups[scope]);
      }
      listOffsets[document + 1] = parents.length;
    });
    const listsOf = (values: number[]): Column => ({
      type: 'INT_ARRAY',
      length,
      values: new Int32Array(values),
      listOffsets: listOffsets.slice(),
    });
    return { parts: { ...builder.parts(), parents: listsOf(parents), groups: listsOf(groups) } };
  },

  plan(predicate, index) {
    const constants = searchIn(predicate, 'json_match', index);
    if (!Array.isArray(constants)) return constants;
    const isPaired = pairsElements(parseJsonFilter(constants[0]));
    return { lookup: constants[0], parts: partsBut(index, isPaired ? [] : ['places', 'parents', 'groups']) };
  },

  rows(lookup, open) {
    const filter = parseJsonFilter(lookup);
    const index = new TermIndex(open);
    const documents = candidatesFor(filter.formula, (i) => index.documentsOf(find(filter.conditions[i], index)));
    if (pairsElements(filter)) {
      const scopesMeeting = filter.conditions.map((condition) => index.placesOf(find(condition, index), documents));
      documents.keep((document) => {
        const marks: Marks = new Map();
        scopesMeeting.forEach((scopesIn, i) => scopesIn(document).forEach((scope) => mark(marks, scope, i)));
        const scopes = { parents: listIn(open.parts.parents, document), groups: listIn(open.parts.groups, document) };
        return outcomesOf(marks, scopes).some((outcome) => satisfies(filter.formula, outcome));
      });
    }
    return index.rowsOf(filter.isNegated ? documents.not() : documents);
  },
};

/** The length tells where the key ends, whatever characters it has. */
function prefixOf(key: string): string {
  return `${key.length}:${key}`;
}

function flattenIn(json: string, options: JsonOptions, place: string): FlatDocument {
  try {
    return flatten(json, options);
  } catch (error) {
    if (!(error instanceof TastevinError)) throw error;
    throw new TastevinError('INVALID_INPUT', `A JSON index cannot be built on ${place}. ${error.message}`);
  }
}

function find({ key, values, test }: Condition, index: TermIndex): Found {
  const prefix = prefixOf(key);
  if (values) return values.flatMap((value) => index.find(prefix + value));
  return index.findAll(prefix, test && ((term) => test(term.slice(prefix.length))));
}

/** The documents that would pass if it did not matter which elements meet the conditions. */
function candidatesFor(formula: Formula, meeting: (condition: number) => BitSet): BitSet {
  if (typeof formula === 'number') return meeting(formula);
  const [first, ...rest] = formula.parts;
  return rest.reduce((all, part) => all[formula.kind](candidatesFor(part, meeting)), candidatesFor(first, meeting));
}

function listIn({ values, listOffsets }: Column, document: number): Int32Array {
  return (values as Int32Array).subarray(listOffsets![document], listOffsets![document + 1]);
}
