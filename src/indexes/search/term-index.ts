import { TastevinError } from '../../base/errors.ts';
import type { Column } from '../../vector/column.ts';
import { entriesToScalars } from '../../vector/values.ts';
import { firstWhere, searchEntries } from '../entries.ts';
import type { OpenIndex } from '../kind.ts';
import { rowsOfIds } from '../postings.ts';
import { BitSet } from './bit-set.ts';

/** Eight bytes each. */
const MAX_MERGED = 2 ** 25;
const TERMS_AT_ONCE = 4096;

/** Some terms' occurrences, as pairs of a start and an end among all. Those in one pair are of a single term. */
export type Found = readonly number[];

/** Reads the parts that `TermBuilder` makes, for one lookup. */
export class TermIndex {
  private readonly terms: Column;
  private readonly documents: Int32Array;
  private readonly starts: Int32Array;
  private merged = 0;

  constructor(private readonly index: OpenIndex) {
    const { terms, documents } = index.parts;
    [this.terms, this.documents, this.starts] = [terms, documents.values as Int32Array, documents.listOffsets!];
  }

  noDocuments(): BitSet {
    return new BitSet(this.index.parts.rows?.length ?? this.index.rowCount);
  }

  find(term: string): Found {
    const [first, past] = searchEntries(this.terms, term);
    return [this.starts[first], this.starts[past]];
  }

  findAll(prefix: string, test?: (term: string) => boolean): Found {
    const [first] = searchEntries(this.terms, prefix);
    const past = firstWhere(this.terms.length, (id) => !this.termsIn(id, id + 1)[0].startsWith(prefix), first);
    const found: number[] = [];
    for (let from = first; from < past; from += TERMS_AT_ONCE) {
      const to = Math.min(from + TERMS_AT_ONCE, past);
      const terms = test ? this.termsIn(from, to) : [];
      for (let id = from; id < to; id++) {
        if (!test || test(terms[id - from])) found.push(this.starts[id], this.starts[id + 1]);
      }
    }
    return found;
  }

  documentsOf(found: Found): BitSet {
    const documents = this.noDocuments();
    for (let i = 0; i < found.length; i += 2) documents.addAll(this.documents, found[i], found[i + 1]);
    return documents;
  }

  /** Gives the places in a document. It must be asked for documents that are `wanted`, in ascending order. */
  placesOf(found: Found, wanted: BitSet): (document: number) => Int32Array {
    const all = [this.documents, this.index.parts.places.values as Int32Array];
    const [documents, places] =
      found.length === 2 ? all.map((part) => part.subarray(found[0], found[1])) : this.merge(found, wanted, all[1]);
    let end = 0;
    return (document) => {
      while (end < documents.length && documents[end] < document) end++;
      const start = end;
      while (end < documents.length && documents[end] === document) end++;
      return places.subarray(start, end);
    };
  }

  rowsOf(documents: BitSet): Int32Array {
    const { parts, rowCount } = this.index;
    return parts.rows ? rowsOfIds(parts.rows, documents.members(), rowCount) : documents.members();
  }

  private termsIn(from: number, to: number): string[] {
    return entriesToScalars({ ...this.terms, offsets: this.terms.offsets!.subarray(from, to + 1) }) as string[];
  }

  private merge(found: Found, wanted: BitSet, places: Int32Array): Int32Array[] {
    const pairs: number[] = [];
    for (let i = 0; i < found.length; i += 2) {
      for (let at = found[i]; at < found[i + 1]; at++) {
        if (wanted.has(this.documents[at])) pairs.push(places[at], this.documents[at]);
      }
    }
    if ((this.merged += pairs.length / 2) > MAX_MERGED) {
      const fault = `A search must compare more than ${MAX_MERGED} places in one segment.`;
      throw new TastevinError('LIMIT_EXCEEDED', `${fault} Use fewer wildcards or conditions in it.`);
    }
    const sorted = new Int32Array(pairs);
    // As one little-endian number, a pair sorts by its document and then its place.
    new BigInt64Array(sorted.buffer).sort();
    return [1, 0].map((half) => new Int32Array(sorted.length / 2).map((_, i) => sorted[2 * i + half]));
  }
}
