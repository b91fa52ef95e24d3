import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { SQLDialect } from '@codemirror/lang-sql';
import { syntaxTree } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { quoteName } from '../../base/sql-names.ts';
import { DATA_TYPES } from '../../base/types.ts';
import type { TableSummary } from '../state/tables.ts';

const KEYWORDS =
  'select distinct from where group by having order asc desc nulls first last limit offset as and or not in is ' +
  'between like case when then else end cast filter explain plan for set';
const FUNCTIONS =
  'count sum min max avg distinctcount abs ceil floor round round_decimal sqrt lower upper length trim ' +
  'substr concat replace coalesce nullif now datetrunc year month dayofweek hour';

const dialect = SQLDialect.define({
  keywords: KEYWORDS,
  builtin: FUNCTIONS,
  types: DATA_TYPES.join(' ').toLowerCase(),
  specialVar: '',
});

const WORDS: readonly Completion[] = [
  ...KEYWORDS.split(' ').map((word) => ({ label: word.toUpperCase(), boost: -2 })),
  ...FUNCTIONS.split(' ').map((word) => ({ label: word.toUpperCase(), detail: 'function', boost: -1 })),
];

/** Tables after FROM; elsewhere, the columns of the tables that the SQL mentions, or of all until it mentions one. */
function namesAt(sql: string, offset: number, tables: readonly TableSummary[]): Completion[] {
  const lower = sql.toLowerCase();
  if (/\b(?:from|join)\s+$/.test(lower.slice(Math.max(0, offset - 200), offset))) {
    return tables.map(({ name }) => ({ label: name, apply: quoteName(name), detail: 'table' }));
  }
  const mentioned = tables.filter(({ name }) => lower.includes(name.toLowerCase()));
  return (mentioned.length > 0 ? mentioned : tables).flatMap(({ columns }) =>
    columns.map(({ name, type }) => ({ label: name, apply: quoteName(name), detail: type })),
  );
}

/** The same offer after an opening quote, where it also takes the place of the closing one. */
function inQuotes({ label, detail }: Completion): Completion {
  const insert = quoteName(label);
  return {
    label: `"${label}"`,
    detail,
    apply: (view, _, from, to) => {
      const end = view.state.sliceDoc(to, to + 1) === '"' ? to + 1 : to;
      view.dispatch({ changes: { from, to: end, insert }, selection: { anchor: from + insert.length } });
    },
  };
}

function complete(context: CompletionContext, tables: readonly TableSummary[]): CompletionResult | null {
  const sql = context.state.doc.toString();
  const node = syntaxTree(context.state).resolveInner(context.pos, -1);
  if (/String|Comment|Number/.test(node.name)) return null;
  if (node.name === 'QuotedIdentifier')
    return { from: node.from, options: namesAt(sql, node.from, tables).map(inQuotes) };
  const word = context.matchBefore(/[\p{L}\p{N}_$]+/u);
  if (!word && !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const options = [...namesAt(sql, from, tables), ...WORDS];
  // A finished word is left alone, so that Enter after it starts a new line.
  const isFinished = options.some(({ label }) => label.toLowerCase() === word?.text.toLowerCase());
  return isFinished && !context.explicit ? null : { from, options };
}

export function pinotSql(tables: () => readonly TableSummary[]): Extension {
  const autocomplete = (context: CompletionContext): CompletionResult | null => complete(context, tables());
  return [dialect.language, dialect.language.data.of({ autocomplete })];
}
