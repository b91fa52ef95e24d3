import { messageOf } from '../base/errors.ts';
import { elementType, type Value } from '../base/types.ts';
import type { QueryOptions } from '../protocol/api.ts';
import type { ClusterQueryStats } from '../protocol/cluster-api.ts';
import type { PlainResult } from '../protocol/coordinator.ts';
import { tokenize, type Token } from '../sql/lexer.ts';
import { columnFromValues } from '../vector/values.ts';
import { clockCorrection } from './broker-zone.ts';
import type { Controller } from './controller.ts';
import { runSql, type BrokerReply } from './query.ts';
import { replyType, replyValue } from './reply-values.ts';

interface Answer {
  readonly reply: BrokerReply;
  /** Whether it reached the limit that was put in. */
  readonly isCut: boolean;
}

/** What the single-stage engine gives a query with no LIMIT, and what is put in its place. */
const [HIDDEN_LIMIT, OUR_LIMIT] = [10, 1_000_000];
const COUNTERS = [
  'numDocsScanned',
  'totalDocs',
  'numEntriesScannedInFilter',
  'numEntriesScannedPostFilter',
  'numSegmentsQueried',
  'numSegmentsProcessed',
  'numSegmentsMatched',
  'numSegmentsPrunedByBroker',
  'numSegmentsPrunedByServer',
  'numSegmentsPrunedByValue',
  'numSegmentsPrunedByLimit',
  'numServersQueried',
  'numServersResponded',
  'offlineThreadCpuTimeNs',
  'timeUsedMs',
] as const;

/** Runs a query on a cluster under the defaults of `db.query`, and gives its answer in the same form. */
export async function queryCluster(
  controller: Controller,
  sql: string,
  options: QueryOptions = {},
): Promise<PlainResult & { stats: ClusterQueryStats }> {
  const tokens = tokensOf(sql);
  const run = (given: QueryOptions): Promise<Answer> => standardReply(controller, sql, tokens, given);
  const asksForNulls = !isSet('enablenullhandling', options, tokens);
  const first = await run({ ...options, ...(asksForNulls && { enableNullHandling: true }) }).catch((error: unknown) => {
    if (!asksForNulls || !/null handling cannot be enabled/i.test(messageOf(error))) throw error;
  });
  const { reply, isCut } = first ?? (await run(options));
  const { dataSchema, rows = [] } = reply.resultTable ?? {};
  const columns = (dataSchema?.columnNames ?? []).map((name, i) => ({
    name,
    type: replyType(dataSchema!.columnDataTypes[i]),
  }));
  const values = columns.map(({ type }, i) => rows.map((row) => replyValue(type, row[i])));
  const times = values.filter((_, i) => elementType(columns[i].type) === 'TIMESTAMP');
  await correctClocks(controller, tableOf(reply, tokens), times);

  const counters = Object.fromEntries(COUNTERS.map((name) => [name, Number(reply[name] ?? 0)]));
  const numGroupsLimitReached = reply.numGroupsLimitReached === true;
  return {
    columns,
    chunks: rows.length > 0 ? [columns.map(({ type }, i) => columnFromValues(type, values[i]))] : [],
    stats: {
      ...(counters as Record<(typeof COUNTERS)[number], number>),
      numRowsResultSet: rows.length,
      partialResult: reply.partialResult === true || numGroupsLimitReached || isCut,
      numGroupsLimitReached,
      usedMultistageEngine: 'stageStats' in reply,
      lacksNullHandling: !first,
    },
  };
}

/** Asks for the multi-stage engine. If the cluster has none, the other runs the query, without its hidden LIMIT. */
async function standardReply(
  controller: Controller,
  sql: string,
  tokens: readonly Token[],
  options: QueryOptions,
): Promise<Answer> {
  if (isSet('usemultistageengine', options, tokens))
    return { reply: await runSql(controller, sql, options), isCut: false };

  const first = await runSql(controller, sql, { ...options, useMultistageEngine: true }).catch((error: unknown) => {
    if (!/multi-?stage.*not enabled/i.test(messageOf(error))) throw error;
  });
  const limited = withLimit(sql, tokens);
  // An older cluster ignores the option.
  const wasCut = first && limited && !('stageStats' in first) && first.resultTable?.rows.length === HIDDEN_LIMIT;
  if (first && !wasCut) return { reply: first, isCut: false };
  const reply = await runSql(controller, limited ?? sql, options);
  return { reply, isCut: limited !== undefined && reply.resultTable?.rows.length === OUR_LIMIT };
}

/** In the options, or with SET. `name` is in lower case. */
function isSet(name: string, options: QueryOptions, tokens: readonly Token[]): boolean {
  const isGiven = Object.entries(options).some(([key, value]) => key.toLowerCase() === name && value !== undefined);
  return isGiven || tokens.some(({ key }) => key === name);
}

/** Nothing, if the query has a limit of its own. */
function withLimit(sql: string, tokens: readonly Token[]): string | undefined {
  const isClause = ({ key }: Token): boolean => key === 'limit' || key === 'offset' || key === 'fetch';
  if (!tokens.some(({ key }) => key === 'select') || tokens.some(isClause)) return undefined;
  const option = tokens.findIndex(({ key }, i) => key === 'option' && tokens[i + 1].key === '(');
  const { end } = tokens.slice(0, option).findLast(({ key }) => key !== ';')!;
  return `${sql.slice(0, end)} LIMIT ${OUR_LIMIT}${sql.slice(end)}`;
}

/** What cannot be read here is the cluster's to judge. */
function tokensOf(sql: string): Token[] {
  try {
    return tokenize(sql);
  } catch {
    return [];
  }
}

function tableOf({ tablesQueried }: BrokerReply, tokens: readonly Token[]): string | undefined {
  return (tablesQueried as string[] | undefined)?.[0] ?? tokens.findLast((_, i) => tokens[i - 1]?.key === 'from')?.text;
}

async function correctClocks(controller: Controller, table: string | undefined, columns: Value[][]): Promise<void> {
  if (!table || !columns.some((cells) => cells.some((cell) => cell !== null))) return;
  const clocks = (): number[] => columns.flat(2).filter((cell) => typeof cell === 'number');
  const toInstant = await clockCorrection(controller, table, clocks);
  if (!toInstant) return;
  for (const cells of columns) {
    cells.forEach((cell, row) => {
      if (cell !== null) cells[row] = Array.isArray(cell) ? cell.map(toInstant) : toInstant(cell as number);
    });
  }
}
