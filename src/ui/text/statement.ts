import { quoteName } from '../../base/sql-names.ts';

const COMMENT_OR_QUOTED = /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?/g;
const LEADING_SETS = /^(?:\s*set\b[^;]*;)*\s*/i;
const SINGLE_STAGE_LIMIT = 10;

/** The same text, at the same offsets, with nothing left in comments or quotes that could pass for a keyword. */
function masked(sql: string): string {
  return sql.replace(COMMENT_OR_QUOTED, (found) => (/^[-/]/.test(found) ? ' ' : '?').repeat(found.length));
}

function statementStart(sql: string): number {
  return LEADING_SETS.exec(masked(sql))?.[0].length ?? 0;
}

export function isExplain(sql: string): boolean {
  return /^explain\b/i.test(sql.slice(statementStart(sql)));
}

export function explained(sql: string): string {
  const start = statementStart(sql);
  return isExplain(sql) ? sql : `${sql.slice(0, start)}EXPLAIN PLAN FOR ${sql.slice(start)}`;
}

function hasOwnLimit(sql: string): boolean {
  let depth = 0;
  for (const [token] of masked(sql).matchAll(/[()]|\b(?:limit|fetch)\b/gi)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth === 0) return true;
  }
  return false;
}

/** Whether the answer stops just where single-stage's unwritten LIMIT would stop it. A SET outranks the switch. */
export function meetsHiddenLimit(sql: string, isMultistage: boolean, rowCount: number): boolean {
  if (rowCount !== SINGLE_STAGE_LIMIT || hasOwnLimit(sql)) return false;
  const visible = masked(sql);
  const setting = [...sql.matchAll(/useMultistageEngine\s*=\s*'?(true|false)/gi)].findLast(
    ({ index }) => visible[index] === sql[index],
  );
  return setting ? setting[1].toLowerCase() === 'false' : !isMultistage;
}

export function previewSql(table: string): string {
  return `SELECT *\nFROM ${quoteName(table)}\nLIMIT 1000`;
}
