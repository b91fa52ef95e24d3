import type { PushOptions, PushPlan, PushProgress, PushReport, SegmentStatus } from '../../protocol/cluster-api.ts';
import type { Copies } from './copies.ts';
import { failureOf, type Failure } from './failure.ts';
import { confirmLosses, lostSegments, settleDefinitions } from './push-questions.ts';
import type { Questions } from './questions.ts';
import { wasStopped, type Session } from './session.ts';

export type PushEnd =
  | { readonly kind: 'done'; readonly report: PushReport }
  | { readonly kind: 'failed'; readonly failure: Failure }
  | { readonly kind: 'cancelled' };

/** One table's way to the connected cluster: what a push would do, how it is going, and how it ended. */
export class Push {
  plan: PushPlan | undefined;
  planFailure: Failure | undefined;
  progress: PushProgress | undefined;
  /** By name, in the running push or the last one. */
  readonly statuses = new Map<string, SegmentStatus>();
  end: PushEnd | undefined;
  private running: AbortController | undefined;
  private checking: AbortController | undefined;

  constructor(
    readonly table: string,
    private readonly session: Session,
    private readonly questions: Questions,
    private readonly copies: Copies,
  ) {}

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  get isChecking(): boolean {
    return this.checking !== undefined;
  }

  /** Compares the table with the cluster's afresh, which outdates what the last push left. */
  async check(): Promise<void> {
    if (this.running) return;
    if (this.end?.kind === 'done') this.clear();
    await this.refreshPlan();
  }

  /** Also resumes, since a push sends only what the cluster lacks. Gives nothing if the user backed out. */
  async start(): Promise<PushEnd | undefined> {
    if (this.running) return undefined;
    this.checking?.abort();
    const { signal } = (this.running = new AbortController());
    this.clear();
    this.session.changed();
    try {
      const report = await this.send(signal);
      this.end = report && { kind: 'done', report };
    } catch (error) {
      this.end = wasStopped(error) ? { kind: 'cancelled' } : { kind: 'failed', failure: failureOf(error) };
    }
    this.running = this.progress = undefined;
    this.session.changed();
    return this.end;
  }

  cancel(): void {
    this.running?.abort();
    this.checking?.abort();
  }

  async refreshPlan(): Promise<void> {
    this.checking?.abort();
    const checking = (this.checking = new AbortController());
    this.planFailure = undefined;
    this.session.changed();
    try {
      await this.readPlan({ signal: checking.signal });
    } catch (error) {
      if (!checking.signal.aborted) this.planFailure = failureOf(error);
    }
    if (this.checking === checking) this.checking = undefined;
    this.session.changed();
  }

  private clear(): void {
    this.end = this.planFailure = undefined;
    this.statuses.clear();
  }

  private async readPlan(options: PushOptions): Promise<PushPlan> {
    const plan = await (await this.session.database()).planPush(this.table, options);
    if (!options.signal?.aborted) this.plan = plan;
    this.session.changed();
    return plan;
  }

  private async send(signal: AbortSignal): Promise<PushReport | undefined> {
    // The plan on the screen may be old, and the questions must be about the cluster as it is now.
    let plan = await this.readPlan({ signal });
    const definitions = await settleDefinitions(this.questions, plan);
    if (!definitions) return undefined;
    if (definitions !== 'refuse') plan = await this.readPlan({ signal, definitions });
    // With blockers, the push will refuse and say why.
    const replaceSegments = plan.blockers.length === 0 && lostSegments(plan).length > 0;
    if (replaceSegments && !(await confirmLosses(this.questions, plan))) return undefined;
    const onProgress = (progress: PushProgress): void => {
      if (progress.phase === 'uploading' && this.progress?.phase !== 'uploading') this.copies.add(this.table);
      this.progress = progress;
      if (progress.segment) this.statuses.set(progress.segment.name, progress.segment);
      this.session.changed();
    };
    const database = await this.session.database();
    const report = await database.push(this.table, { definitions, replaceSegments, signal, onProgress });
    this.copies.add(this.table);
    for (const status of report.segments) this.statuses.set(status.name, status);
    return report;
  }
}
