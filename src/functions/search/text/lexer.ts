import { mistakeAt } from '../mistake.ts';

const SPACE = ' \\t\\n\\r\\u3000';
const FIRST = `(?:[^${SPACE}+\\-!():^[\\]"{}~*?\\\\/]|\\\\.)`;
const LATER = `(?:${FIRST}|[+-])`;
const BOUND = `("(?:\\\\"|[^"])+"|[^ \\]}]+)`;

/** The longest match wins, and then the first. */
const SOURCES = {
  and: 'AND|&&',
  or: 'OR|\\|\\|',
  not: 'NOT|[!-]',
  required: '\\+',
  /** An operator with a space after it is a word of its own. */
  bare: `[+!-](?=[${SPACE}]).`,
  open: '\\(',
  close: '\\)',
  colon: ':',
  all: '\\*:\\*',
  boost: '\\^\\d+(?:\\.\\d+)?',
  quoted: '"(?:[^"\\\\]|\\\\.)*"',
  term: `${FIRST}${LATER}*`,
  slop: `~${LATER}*`,
  wildcard: `(?:${FIRST}|[*?])(?:${LATER}|[*?])*`,
  regexp: '/(?:\\\\/|[^/])*/',
  range: `[[{] *${BOUND} +TO +${BOUND} *[\\]}]`,
  end: '$',
};

export type TokenKind = keyof typeof SOURCES;

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly start: number;
  /** A range's two bounds. */
  readonly groups: readonly string[];
}

const PATTERNS = Object.entries(SOURCES).map(([kind, source]) => [kind, new RegExp(source, 'sy')] as const);
const SPACES = new RegExp(`[${SPACE}]*`, 'y');

const PROBLEMS: Readonly<Record<string, string>> = {
  '"': 'This quote is never closed.',
  '/': 'A slash starts a regular expression, and this one is never closed. For a plain slash write \\/.',
  '^': 'A boost needs a number, as in word^2.',
  '\\': 'A backslash needs a character after it.',
};

/** Cuts a query in Lucene's classic syntax into tokens, the last of which is the end. */
export function lex(query: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; tokens.at(-1)?.kind !== 'end'; at += tokens.at(-1)!.text.length) {
    SPACES.lastIndex = at;
    at += SPACES.exec(query)![0].length;
    tokens.push(tokenAt(query, at));
  }
  return tokens;
}

function tokenAt(query: string, start: number): Token {
  let longest: Token | undefined;
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    const [text, ...groups] = pattern.exec(query) ?? [];
    if (text !== undefined && text.length > (longest?.text.length ?? -1)) {
      longest = { kind: kind as TokenKind, text, start, groups };
    }
  }
  if (longest) return longest;
  const problem = PROBLEMS[query[start]] ?? 'Write a range as [a TO b], or put a backslash before a plain bracket.';
  throw mistakeAt('text query', query, start, problem);
}

export function unescaped(text: string): string {
  return text.replace(/\\u([\da-fA-F]{4})|\\(.)/gs, (_, hex: string | undefined, plain: string) =>
    hex === undefined ? plain : String.fromCharCode(Number.parseInt(hex, 16)),
  );
}
