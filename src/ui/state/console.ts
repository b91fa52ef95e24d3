import { messageOf, TastevinError, type ErrorPlace } from '../../base/errors.ts';
import type { QueryResult } from '../../client/database.ts';
import { explained, isExplain, meetsHiddenLimit } from '../text/statement.ts';
import { wasStopped, type Session } from './session.ts';

export type Outcome =
  | { readonly kind: 'rows'; readonly result: QueryResult; readonly isLimited: boolean }
  | { readonly kind: 'plan'; readonly result: QueryResult }
  | { readonly kind: 'error'; readonly sql: string; readonly message: string; readonly place: ErrorPlace }
  | { readonly kind: 'cancelled' };

/** The SQL being written, and what came of its last run. */
export class SqlConsole {
  sql = '';
  isMultistage = true;
  outcome: Outcome | undefined;
  /** What the user had typed when a preview or an example took its place. */
  setAside: string | undefined;
  /** Set by the view, since only the editor knows where the cursor is. */
  editor: { insert(text: string): void } | undefined;
  private running: AbortController | undefined;
  private generated = '';

  constructor(private readonly session: Session) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  edit(sql: string): void {
    this.sql = sql;
    this.session.changed();
  }

  setMultistage(isMultistage: boolean): void {
    this.isMultistage = isMultistage;
    this.session.changed();
  }

  /** Runs SQL that the playground wrote. */
  show(sql: string): Promise<void> {
    if (this.sql.trim() !== '' && this.sql !== this.generated) this.setAside = this.sql;
    this.sql = this.generated = sql;
    return this.run();
  }

  restore(): void {
    const sql = this.setAside ?? this.sql;
    this.setAside = undefined;
    this.edit(sql);
  }

  /** Drops a preview, and its rows, once its table is gone. */
  forget(sql: string): void {
    if (this.sql !== sql) return;
    this.outcome = undefined;
    this.edit('');
  }

  cancel(): void {
    this.running?.abort();
  }

  async run(asPlan = false): Promise<void> {
    const { sql } = this;
    if (sql.trim() === '') return;
    this.cancel();
    const running = (this.running = new AbortController());
    this.session.changed();
    const outcome = await this.outcomeOf(sql, asPlan, running.signal);
    if (this.running !== running) return;
    this.running = undefined;
    this.outcome = outcome;
    this.session.changed();
  }

  private async outcomeOf(sql: string, asPlan: boolean, signal: AbortSignal): Promise<Outcome> {
    const { isMultistage } = this;
    const sent = asPlan ? explained(sql) : sql;
    try {
      const database = await this.session.database();
      const result = await database.query(sent, { signal, options: { useMultistageEngine: isMultistage } });
      if (isExplain(sent)) return { kind: 'plan', result };
      return { kind: 'rows', result, isLimited: meetsHiddenLimit(sql, isMultistage, result.rowCount) };
    } catch (error) {
      if (wasStopped(error)) return { kind: 'cancelled' };
      const place = error instanceof TastevinError ? error.place : {};
      // The place counts the words that we added. The user's own text fails in the same way, at the right place.
      if (sent !== sql && place.start !== undefined) return this.outcomeOf(sql, false, signal);
      return { kind: 'error', sql, message: messageOf(error), place };
    }
  }
}
