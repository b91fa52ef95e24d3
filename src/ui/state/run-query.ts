import { messageOf, TastevinError, type ErrorPlace } from '../../base/errors.ts';
import type { QueryResult } from '../../client/database.ts';
import type { ClusterQueryStats } from '../../protocol/cluster-api.ts';
import { compareAnswers, type Comparison } from '../compare/answers.ts';
import { explained, isExplain, meetsHiddenLimit } from '../text/statement.ts';
import { wasStopped, type Session } from './session.ts';

export type Side = 'here' | 'cluster';
export type Target = Side | 'both';

export interface QueryRequest {
  readonly sql: string;
  readonly isMultistage: boolean;
  readonly asPlan: boolean;
  readonly signal: AbortSignal;
}

export type SideOutcome =
  | {
      readonly kind: 'rows';
      readonly result: QueryResult;
      readonly isLimited: boolean;
      /** Set if the cluster answered. */
      readonly remote?: ClusterQueryStats;
    }
  | { readonly kind: 'plan'; readonly result: QueryResult }
  | {
      readonly kind: 'error';
      readonly side: Side;
      readonly sql: string;
      readonly message: string;
      readonly place: ErrorPlace;
    }
  | { readonly kind: 'cancelled' };

export interface BothOutcome extends Readonly<Record<Side, SideOutcome>> {
  readonly kind: 'both';
  /** Set if both gave rows. */
  readonly comparison?: Comparison;
}

export type Outcome = SideOutcome | BothOutcome;

async function runOn(session: Session, side: Side, request: QueryRequest): Promise<SideOutcome> {
  const { sql, isMultistage, asPlan, signal } = request;
  const sent = asPlan ? explained(sql) : sql;
  const settings = { signal, options: { useMultistageEngine: isMultistage, enableNullHandling: true } };
  try {
    const database = await session.database();
    const answer = side === 'cluster' ? await database.cluster.query(sent, settings) : undefined;
    const result = answer ?? (await database.query(sent, settings));
    if (isExplain(sent)) return { kind: 'plan', result };
    const isLimited = meetsHiddenLimit(sql, answer?.stats.usedMultistageEngine ?? isMultistage, result.rowCount);
    return { kind: 'rows', result, isLimited, remote: answer?.stats };
  } catch (error) {
    if (wasStopped(error)) return { kind: 'cancelled' };
    const place = error instanceof TastevinError && side === 'here' ? error.place : {};
    // The place counts the words that we added. The user's own text fails in the same way, at the right place.
    if (sent !== sql && place.start !== undefined) return runOn(session, side, { ...request, asPlan: false });
    return { kind: 'error', side, sql, message: messageOf(error), place };
  }
}

async function runOnBoth(session: Session, request: QueryRequest): Promise<Outcome> {
  const [asked, cluster] = await Promise.all([runOn(session, 'here', request), runOn(session, 'cluster', request)]);
  // An older cluster ignores the request for multi-stage, and answers in two dialects are not comparable.
  const isMismatched = request.isMultistage && cluster.kind === 'rows' && !cluster.remote?.usedMultistageEngine;
  const here = isMismatched ? await runOn(session, 'here', { ...request, isMultistage: false }) : asked;
  if (here.kind === 'cancelled' || cluster.kind === 'cancelled') return { kind: 'cancelled' };
  if (here.kind !== 'rows' || cluster.kind !== 'rows') return { kind: 'both', here, cluster };
  const comparison = compareAnswers(request.sql, here.result, cluster.result, here.isLimited);
  const dialect = isMismatched ? ['The cluster answered in single-stage, so the query ran that way here too.'] : [];
  return { kind: 'both', here, cluster, comparison: { ...comparison, notes: [...dialect, ...comparison.notes] } };
}

export function runQuery(session: Session, target: Target, request: QueryRequest): Promise<Outcome> {
  return target === 'both' ? runOnBoth(session, request) : runOn(session, target, request);
}
