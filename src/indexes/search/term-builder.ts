import type { Column } from '../../vector/column.ts';
import { columnFromValues, columnToValues, entriesToScalars } from '../../vector/values.ts';
import { postingsOf } from '../postings.ts';

/**
 * Builds what both search indexes have. A document is a dictionary entry of a single-value column, so that a repeated
 * value is read and kept once; or else a row. The parts are the sorted `terms`; for each, the `documents` in which it
 * occurs, once for each time; beside those, its `places` there; and for dictionary entries, the `rows` of each.
 */
export class TermBuilder<Document> {
  readonly documents: readonly Document[];
  private readonly rows: Column | undefined;
  private readonly ids = new Map<string, number>();
  private readonly occurrences = { ids: [] as number[], documents: [] as number[], places: [] as number[] };

  constructor(column: Column) {
    const ids = column.listOffsets ? undefined : column.ids;
    const documents = ids ? entriesToScalars(column) : columnToValues({ ...column, validity: undefined });
    this.documents = documents as Document[];
    this.rows = ids && postingsOf(ids, documents.length);
  }

  /** Documents must come in order. */
  add(term: string, document: number, place: number): void {
    // UTF-8 cannot hold half a character, and the terms must be in order as they are stored.
    const stored = term.toWellFormed();
    let id = this.ids.get(stored);
    if (id === undefined) this.ids.set(stored, (id = this.ids.size));
    this.occurrences.ids.push(id);
    this.occurrences.documents.push(document);
    this.occurrences.places.push(place);
  }

  parts(): Record<string, Column> {
    const { ids, documents, places } = this.occurrences;
    const terms = [...this.ids.keys()].sort();
    const ranks = new Int32Array(terms.length);
    terms.forEach((term, rank) => (ranks[this.ids.get(term)!] = rank));
    const byTerm = postingsOf(
      new Int32Array(ids).map((id) => ranks[id]),
      terms.length,
    );
    const order = byTerm.values as Int32Array;
    return {
      terms: columnFromValues('STRING', terms),
      documents: { ...byTerm, values: order.map((at) => documents[at]) },
      places: { type: 'INT', length: order.length, values: order.map((at) => places[at]) },
      ...(this.rows && { rows: this.rows }),
    };
  }
}
