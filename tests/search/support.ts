import type { Random } from '../exec/support/random.ts';
import { defineTable } from '../v3/write-support.ts';

export const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** A column, and the `fieldConfigList` entry of its index. */
export interface Searched {
  name: string;
  dataType?: string;
  singleValueField?: boolean;
  index?: object;
}

export function definitions(table: string, columns: Searched[], tableIndexConfig = {}) {
  const fields = columns.map(({ name, dataType = 'STRING', singleValueField = true }) => ({
    name,
    dataType,
    singleValueField,
    maxLength: 100_000,
  }));
  return {
    schema: {
      schemaName: table,
      enableColumnBasedNullHandling: true,
      dimensionFieldSpecs: [{ name: 'id', dataType: 'INT' }, ...fields],
    },
    config: {
      tableName: table,
      tableType: 'OFFLINE',
      segmentsConfig: { replication: '1' },
      tenants: {},
      metadata: {},
      tableIndexConfig,
      fieldConfigList: columns.flatMap(({ name, index }) => (index ? [{ name, ...index }] : [])),
    },
  };
}

/** Each list of records is a segment. Rows are numbered through all of them. */
export async function loadTable(db, table: string, columns: Searched[], segments: object[][], tableIndexConfig = {}) {
  const { schema, config } = definitions(table, columns, tableIndexConfig);
  await defineTable(db, schema, config);
  let id = 0;
  for (const [i, records] of segments.entries()) {
    const lines = records.map((record) => JSON.stringify({ id: id++, ...record }));
    await db.load(new File([lines.join('\n')], `${i}.jsonl`), { table });
  }
  return { schema, config };
}

const json = (name: string, settings: object, more = {}): Searched => ({
  name,
  index: { indexes: { json: settings }, ...more },
});
const text = (name: string, settings: object): Searched => ({ name, index: { indexes: { text: settings } } });

export const JSON_COLUMNS: Searched[] = [
  { name: 'plain', index: { indexTypes: ['JSON'] } },
  json('raw', {}, { encodingType: 'RAW' }),
  json('apart', { disableCrossArrayUnnest: true }),
  json('shallow', { maxLevels: 2, maxValueLength: 17 }),
  json('flat', { excludeArray: true, excludeFields: ['y'] }),
  json('included', { includePaths: ['$.a', '$.b[*].x', '$.x'] }),
  json('excluded', { excludePaths: ['$.a[*]', '$.b[*].y', '$.y'] }),
  json('listed', { indexPaths: ['*', 'a.**', 'b..x', '*.y'] }),
];

export const TEXT_COLUMNS: Searched[] = [
  { name: 'plain', index: { indexTypes: ['TEXT'] } },
  { name: 'raw', index: { indexTypes: ['TEXT'], encodingType: 'RAW' } },
  { name: 'several', singleValueField: false, index: { indexTypes: ['TEXT'] } },
  {
    name: 'stopped',
    index: {
      indexTypes: ['TEXT'],
      properties: {
        caseSensitive: 'true',
        stopWordInclude: 'red, box',
        stopWordExclude: 'the',
        useANDForMultiTermTextIndexQueries: 'true',
      },
    },
  },
  text('cased', { caseSensitive: true }),
  text('joined', { enablePrefixSuffixMatchingInPhraseQueries: true }),
  text('spaced', { luceneAnalyzerClass: 'org.apache.lucene.analysis.core.WhitespaceAnalyzer' }),
  text('whole', { luceneAnalyzerClass: 'org.apache.lucene.analysis.core.KeywordAnalyzer' }),
  text('letters', { luceneAnalyzerClass: 'org.apache.lucene.analysis.core.SimpleAnalyzer' }),
];

/** A record that has one value in all the columns. A multi-value column has it cut at the commas. */
export function recordOf(columns: Searched[], value: string | null): object {
  return Object.fromEntries(
    columns.map(({ name, singleValueField = true }) => [name, singleValueField ? value : value?.split(', ')]),
  );
}

// The field x holds only numbers, since Pinot fails on a numeric range over anything else.
const NUMBERS = ['1', '2', '3', '1.0', '2.50', '-4', '1e7', '12345678901234567'];
const SCALARS = ['"p"', '"q"', '"Pqrs"', '"too long for one index"', '""', 'true', '1', 'null'];
const PATHS = ['', '.a', '.a[*]', '.a[*]', '.a[0]', '.b[*]', '.b[*]', '.b[1]', '.a[*].b[*]', '.a[1].b[0]', '.a[*][*]'];

export function randomDocument(random: Random, depth = 0): string {
  const child = () => {
    const kind = random.below(10);
    if (kind < 6) return `[${random.some(0, 3, element).join()}]`;
    return kind < 9 ? randomDocument(random, depth + 1) : random.pick(SCALARS);
  };
  const element = () => {
    const kind = random.below(10);
    if (kind < 7) return randomDocument(random, depth + 1);
    return kind < 9 ? random.pick(SCALARS) : `[${randomDocument(random, depth + 1)}]`;
  };
  const fields = [`"x":${random.pick(NUMBERS)}`, `"y":${random.pick(SCALARS)}`];
  if (depth < 2) fields.push(`"a":${child()}`, `"b":${child()}`);
  return `{${fields.filter(() => random.chance(0.8)).join()}}`;
}

export const randomPath = (random: Random) => `$${random.pick(PATHS)}`;

export function randomFilter(random: Random, depth = 0): string {
  if (depth === 0 && random.chance(0.08)) return `"${randomPath(random)}.x" IS NULL`;
  if (depth < 2 && random.chance(0.6 - depth * 0.3)) {
    const parts = random.some(2, 3, () => randomFilter(random, depth + 1));
    return `(${parts.join(random.pick([' AND ', ' and ', ' OR ']))})`;
  }
  const path = randomPath(random);
  const [x, y] = [`"${path}.x"`, `"${path}${random.pick(['.y', '.y', ''])}"`];
  const number = () => random.pick(NUMBERS);
  const word = () => random.pick(["'p'", "'q'", "'Pqrs'", 'true', '1', "'$SKIPPED$'"]);
  return random.pick([
    () => `${x} ${random.pick(['=', '<>', '<', '<=', '>', '>='])} ${number()}`,
    () => `${y} ${random.pick(['=', '!=', '>', '<='])} ${word().replace(/^1$/, "'1'")}`,
    () => `${x} BETWEEN ${number()} AND ${number()}`,
    () => `${y} ${random.pick(['IN', 'NOT IN'])} (${random.some(1, 3, word).join()})`,
    () => `${random.pick([x, y])} IS NOT NULL`,
    () => `REGEXP_LIKE(${y}, ${random.pick(["'p.*'", "'q'", "'p.*', 'i'", "'.*s'"])})`,
  ])();
}

const WORDS = 'red Red green box boxes fox late plate the of THE e-mail mail 7 12 007 3.14 café naïve'.split(' ');

export function randomText(random: Random): string {
  return random.some(1, 9, () => random.pick(WORDS) + random.pick([' ', ' ', ' ', ', ', '. '])).join('') + 'end';
}

const PHRASE_PARTS = ['red', 'the', 'bo*', '(late fox)', 'gren~1', 'mail'];
const PATTERNS = [
  ...'box* b?x l*e Re* caf? p*a*e gr?*n 1* e\\-m*'.split(' '),
  ...'bx~1 bxo~1 lat~ plaet~1 Boxs~0.7 fox~0 cafe~1 e~2 rde~'.split(' '),
  ...'/[bf]ox/ /.*ate/ /box(es)?/ /[^a-m]+/ /...&~(red)/ /<5-20>/ /<001-010>/ /\\d{2,}/ /@x/ /"3.14"|R.d/'.split(' '),
  '[box TO fox]',
  '{box TO fox}',
  '[P TO *}',
  '[* TO "7"]',
  '*:*',
];

function randomQuery(random: Random, depth = 0): string {
  const clause = () => {
    const kind = random.below(10);
    if (kind < 4) return random.pick(WORDS) + (random.chance(0.1) ? '^2' : '');
    if (kind < 6) return random.pick(PATTERNS);
    if (kind < 9 || depth > 1) return `"${randomWords(random)}"${random.pick(['', '~1', '~2', '~4'])}`;
    return `(${randomQuery(random, depth + 1)})`;
  };
  const clauses = random.some(1, 4, () => (random.chance(0.2) ? random.pick(['+', '-', 'NOT ', '!']) : '') + clause());
  return clauses.reduce((query, next) => query + random.pick([' ', ' ', ' AND ', ' OR ', ' && ']) + next);
}

const randomWords = (random: Random) => random.some(1, 3, () => random.pick(WORDS)).join(' ');

/** The arguments of TEXT_MATCH after the column. */
export function randomSearch(random: Random): string {
  const flag = () => random.chance(0.5);
  const choices = [
    () => [randomQuery(random)],
    () => [random.some(2, 3, () => random.pick(['red', 'the', 'b*', 'la?e', 'green', 'gr*'])).join(' ')],
    () => [
      randomQuery(random),
      random.pick(['defaultOperator=AND', 'phraseSlop=1', 'fuzzyPrefixLength=2,fuzzyMinSim=1']),
    ],
    () => [randomQuery(random), random.pick(['parser=STANDARD', 'enablePositionIncrements=false'])],
    () => [randomQuery(random), 'splitOnWhitespace=true,autoGeneratePhraseQueries=true'],
    () => [`${random.pick(['*ox', '?ed', '*'])} AND ${randomQuery(random)}`, 'allowLeadingWildcard=true'],
    () => [randomQuery(random), `parser=MATCH,minimumShouldMatch=${random.pick(['2', '-1', '70%', '-30%'])}`],
    () => [
      `${randomWords(random)} ${random.pick(['fox', 'gr', 'bo', 'late'])}`,
      `parser=MATCHPHRASE,slop=${random.below(3)},inOrder=${flag()},enablePrefixMatch=${flag()}`,
    ],
    () => [
      `"late ${random.some(1, 2, () => random.pick(PHRASE_PARTS)).join(' ')}"~${random.below(3)}`,
      `parser=COMPLEX,inOrder=${flag()}`,
    ],
  ];
  return (random.chance(0.5) ? choices[0] : random.pick(choices))().map(quoted).join(', ');
}
