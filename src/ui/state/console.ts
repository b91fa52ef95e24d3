import { runQuery, type Outcome, type Side, type Target } from './run-query.ts';
import type { Session } from './session.ts';

/** The SQL being written, and what came of its last run. */
export class SqlConsole {
  sql = '';
  isMultistage = true;
  target: Target = 'here';
  outcome: Outcome | undefined;
  /** Which part of an outcome from both sides the user asked to see. */
  view: Side | 'differences' | undefined;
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

  setTarget(target: Target): void {
    this.target = target;
    this.session.changed();
  }

  setView(view: Side | 'differences'): void {
    this.view = view;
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
    const { sql, isMultistage, target } = this;
    if (sql.trim() === '') return;
    this.cancel();
    const running = (this.running = new AbortController());
    this.session.changed();
    const outcome = await runQuery(this.session, target, { sql, isMultistage, asPlan, signal: running.signal });
    if (this.running !== running) return;
    this.running = undefined;
    this.outcome = outcome;
    this.view = undefined;
    this.session.changed();
  }
}
