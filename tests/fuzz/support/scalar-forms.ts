import { logic, negated, pinots, signed, spelled, unless, type Form, type Forms } from './form.ts';
import type { Kind } from './tables.ts';

const COMPARE = '{=|<>|<|<=|>|>=}';
const ZONE = "'{UTC|America/New_York|Asia/Kolkata|Europe/Paris}'";
const UNIT = '{SECOND|MINUTE|HOUR|DAY|WEEK|MONTH|QUARTER|YEAR}';
const PATTERN = "'{a%|%b%|_|%e_|A_C|%|red|%.%|__%}'";
const REGEXP = "'{^a|b$|[a-c]+|e.|[0-9]|^$|(a)(b)?}'";

/** Tests of one value. `{$}` stands for the value, and `{#$}` for a constant near it. */
export const PLAIN_TESTS: readonly (Form | string)[] = [
  `{$} ${COMPARE} {#$}`,
  '{$} = {#$}',
  '{$} {IN|NOT IN} ({#$}, {#$}, {#$})',
  '{$} BETWEEN {#$} AND {#$}',
  negated('{$} NOT BETWEEN {#$} AND {#$}'),
  '{$} {IS NULL|IS NOT NULL}',
];

export const TESTS: typeof PLAIN_TESTS = [...PLAIN_TESTS, `{#$} ${COMPARE} {$}`];

export const JSON_TESTS = [
  `JSON_MATCH({@json}, '"$.{k|a[*]|a[1]}" {=|<>|>} {0|1|3}')`,
  `JSON_MATCH({@json}, '"$.w" IS {NOT NULL|NULL}')`,
  `JSON_MATCH({@json}, '"$.w" IN (''a'', ''red'') {AND|OR} "$.k" < 3')`,
].map((sql) => unless('refused-expression', pinots(sql)));

/** As `TESTS`, for the elements of a multi-value column. */
export const ELEMENT_TESTS: Form[] = [
  { sql: '{$} {=|<|>=} {#$}', duckdb: '(len(list_filter($1, x -> x $2 $3)) > 0)' },
  { sql: '{$} IN ({#$}, {#$})', duckdb: 'list_has_any($1, [$2, $3])' },
  { sql: '{$} <> {#$}', duckdb: '(NOT list_contains($1, $2))' },
  { sql: '{$} NOT IN ({#$}, {#$})', duckdb: '(NOT list_has_any($1, [$2, $3]))' },
  { sql: '{$} BETWEEN {#$} AND {#$}', duckdb: '(len(list_filter($1, x -> x BETWEEN $2 AND $3)) > 0)' },
];

/** Forms that give a value of whichever kind they are given. */
export const choiceForms = (kind: Kind): (Form | string)[] => [
  `CASE WHEN {bool} THEN {${kind}} ELSE {~${kind}} END`,
  `CASE WHEN {bool} THEN {~${kind}} WHEN {bool} THEN {${kind}} END`,
  `CASE {int} WHEN {#int} THEN {${kind}} WHEN {#int} THEN {~${kind}} ELSE {~${kind}} END`,
  unless(['bool', 'bytes', 'time'].includes(kind) ? 'choice-types' : [], `COALESCE({${kind}}, {~${kind}})`),
  unless('refused-expression', `NULLIF({${kind}}, {~${kind}})`),
  unless(
    ['bool', 'bytes', 'time'].includes(kind) ? 'refused-expression' : [],
    spelled(
      `{LEAST|GREATEST}({${kind}}, {~${kind}})`,
      'CASE WHEN $2 IS NOT NULL AND $3 IS NOT NULL THEN $1($2, $3) END',
    ),
  ),
];

/** What Pinot can compute from aggregates. */
export const FOLDED_FORMS: Forms = {
  int: ['({int} {+|-} {~int})', signed('({int} * {2|-1|3})'), signed('({int} % {2|3|-5})'), 'ABS({int})'],
  real: [
    '({real} {+|-} {~real})',
    '({real} {+|-} {int})',
    signed('({real} / {2|-4})'),
    signed('{ABS|FLOOR|CEIL}({real})'),
  ],
  rough: ['({real} / {~int})', 'SQRT(ABS({real}))', 'roundDecimal({real}, 1)'],
};

export const SCALAR_FORMS: Forms = {
  bool: [
    logic('({bool} AND {bool})'),
    logic('({bool} OR {bool})'),
    logic('({bool} OR {bool} AND {bool})'),
    logic('({bool} OR {bool} OR {bool})'),
    negated(logic('(NOT {bool})')),
    negated(logic('(NOT ({bool} {AND|OR} {bool}))')),
    ...['int', 'text', 'real', 'time', 'wideInt', 'decimal'].map((kind) => `({${kind}} ${COMPARE} {${kind}})`),
    `({int} ${COMPARE} {real})`,
    { sql: `({int} ${COMPARE} {#real})`, unlessInFilter: 'folded-comparison' },
    `({int} ${COMPARE} {wideInt})`,
    unless('refused-expression', '({int} BETWEEN {~int} AND {int})'),
    unless('refused-expression', '({int} {IN|NOT IN} ({int}, {~int}))'),
    unless('refused-expression', '({int} {IN|NOT IN} ({#int}, NULL))'),
    ...['int', 'text'].map((kind) => `({${kind}} IS {DISTINCT|NOT DISTINCT} FROM {~${kind}})`),
    '({bool} IS {TRUE|NOT TRUE|FALSE|NOT FALSE})',
    spelled(`({text} LIKE ${PATTERN})`, "(lower($1) LIKE lower('$2'))"),
    negated(spelled(`({text} NOT LIKE ${PATTERN})`, "(lower($1) NOT LIKE lower('$2'))")),
    spelled(`REGEXP_LIKE({text}, ${REGEXP})`, "regexp_matches($1, '$2')"),
    '{STARTS_WITH|ENDS_WITH|CONTAINS}({text}, {~text})',
    spelled('arrayContainsInt({ints}, {#int})', 'list_contains($1, $2)'),
    spelled('arrayContainsString({texts}, {#text})', 'list_contains($1, $2)'),
  ],
  int: [
    '({int} {+|-} {~int})',
    '({int} {+|-} {~int})',
    signed('({int} * {2|-1|3|0})'),
    signed('(({int} % 50) * ({int} % 20))'),
    signed('({int} % {2|3|-5|10})'),
    unless('refused-expression', '(- {int})'),
    'ABS({int})',
    'CAST({int} AS {INT|BIGINT})',
    spelled('CAST({real} AS {INT|BIGINT})', 'CAST(trunc($1) AS $2)'),
    'CAST({bool} AS INT)',
    spelled('intDiv({int}, {2|-3|10})', 'CAST(floor($1 / $2) AS BIGINT)'),
    pinots('intDivOrZero({int}, {int})'),
    pinots('ROUND(CAST({int} AS BIGINT), {10|3})'),
    'GCD(CAST({int} AS BIGINT), {6|10|35})',
    'LENGTH({text})',
    pinots('levenshteinDistance({text}, {~text})'),
    pinots("jsonExtractScalar({@json}, '$.{k|a[0]|a[2]}', 'INT', -1)"),
    pinots('arrayIndexOfInt({ints}, {#int})'),
    spelled('STRPOS({text}, {~text})', '(strpos($1, $2) - 1)'),
    pinots('STRRPOS({text}, {#text})'),
    pinots('STRCMP({text}, {~text})'),
    '{YEAR|QUARTER|MONTH|WEEK|DAYOFYEAR|DAYOFMONTH|HOUR|MINUTE|SECOND}({time})',
    spelled('DAYOFWEEK({time})', 'isodow($1)'),
    spelled('YEAROFWEEK({time})', 'isoyear($1)'),
    pinots('MILLISECOND({time})'),
    pinots(`{YEAR|MONTH|WEEK|DAY|HOUR|MINUTE|DOW}({time}, ${ZONE})`),
    'EXTRACT({YEAR|MONTH|DAY|HOUR|MINUTE} FROM {time})',
    spelled("dateDiff('{HOUR|DAY|WEEK}', {time}, {time})", "date_sub('$1', $2, $3)"),
    pinots("dateDiff('{MONTH|QUARTER|YEAR}', {time}, {time})"),
    pinots('{toEpochDays|toEpochHours}(CAST({time} AS BIGINT))'),
    spelled('arrayLength({ints})', 'len($1)'),
    spelled('arrayLength({texts})', 'len($1)'),
    spelled('array{Min|Max}({@ints})', 'list_$1($2)'),
    unless('empty-array', pinots('array{Min|Max}({ints})')),
  ],
  real: [
    '({real} {+|-} {~real})',
    '({real} {+|-} {int})',
    signed('({real} * {2|-1|0.5})'),
    signed('({real} / {2|-4})'),
    signed('({real} % {2|3})'),
    signed('{ABS|FLOOR|CEIL}({real})'),
    spelled('SIGN({real})', 'CAST(sign($1) AS DOUBLE)'),
    'CAST({int} AS DOUBLE)',
    spelled('roundDecimal({real}, 0)', 'round($1, 0)'),
    signed(spelled('TRUNCATE({real}, 0)', 'trunc($1)')),
    signed(pinots('{moduloOrZero|positiveModulo}({real}, {3|-2})')),
    spelled('arraySum({ints})', 'CAST(list_sum($1) AS DOUBLE)'),
  ],
  rough: [
    '({real} / {~real})',
    '({real} * {real})',
    spelled('({int} / {3|-7|2})', '($1 // $2)'),
    spelled('DIV({int}, {~int})', '($1 / $2)'),
    '{SQRT|LN|LOG2|LOG10}(ABS({real}) + 1)',
    '{SIN|COS|ATAN|TANH|DEGREES|RADIANS}({real})',
    'EXP({real} % 20)',
    'POWER({real}, {2|3|0})',
    'ATAN2({real}, {1|-2})',
    spelled('roundDecimal({real}, {1|2})', 'round($1, $2)'),
    '({wideReal} {+|-|*} {~real})',
    '(CAST({wideInt} AS DOUBLE) {+|*} {real})',
    'CAST({float} AS DOUBLE)',
    'CAST({decimal} AS DOUBLE)',
    '({decimal} {+|-|*} {@decimal})',
    '({@decimal} * {@int})',
    spelled('arrayAverage({@ints})', 'list_avg($1)'),
  ],
  text: [
    '{UPPER|LOWER|REVERSE|TRIM|LTRIM|RTRIM}({text})',
    '{UPPER|LOWER}({text})',
    spelled('CONCAT({text}, {~text})', '($1 || $2)'),
    spelled("CONCAT({text}, {text}, '-')", "($1 || '-' || $2)"),
    unless('refused-expression', '({text} || {~text})'),
    spelled('SUBSTR({text}, {0|1|3})', 'substr($1, $2 + 1)'),
    spelled('SUBSTR({text}, {0|1}, {1|2|5})', 'substr($1, $2 + 1, $3 - $2)'),
    'SUBSTRING({text}, {1|2|4}, {0|1|3})',
    spelled('leftSubStr({text}, {0|1|3})', 'left($1, $2)'),
    spelled('rightSubStr({text}, {0|1|3})', 'right($1, $2)'),
    "REPLACE({text}, '{a|b,|long}', {#text})",
    'REPEAT({text}, {0|2})',
    pinots("{LPAD|RPAD}({text}, {2|6}, '{*|xy}')"),
    pinots("splitPart({text}, '{,| |b}', {0|1|-1})"),
    pinots('INITCAP({text})'),
    pinots("jsonExtractScalar({@json}, '$.w', 'STRING', 'none')"),
    pinots('urlEncode({text})'),
    spelled('MD5(toUtf8({text}))', 'md5($1)'),
    'TO_BASE64({bytes})',
    spelled('bytesToHex({bytes})', 'lower(hex($1))'),
    spelled(`regexpExtract({text}, ${REGEXP})`, "regexp_extract($1, '$2')"),
    spelled("regexpReplace({text}, '{^a|[a-c]+|e.}', '{|x}')", "regexp_replace($1, '$2', '$3', 'g')"),
    'CAST({@int} AS VARCHAR)',
    'CAST({@wideInt} AS VARCHAR)',
    pinots('CAST({@wideReal} AS VARCHAR)'),
    pinots('CAST({time} AS VARCHAR)'),
    unless('boolean-text', 'CAST({bool} AS VARCHAR)'),
    spelled("toDateTime({time}, 'yyyy-MM-dd HH:mm')", "strftime($1, '%Y-%m-%d %H:%M')"),
    pinots(`toDateTime({time}, '{yyyyMMdd|EEE, d MMM yy|hh:mm:ss.SSS a Z|xxxx-ww}', ${ZONE})`),
    pinots("dateTimeConvert({time}, '1:MILLISECONDS:EPOCH', '1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd', '1:DAYS')"),
    spelled("arrayToString({texts}, '/')", "array_to_string($1, '/')"),
  ],
  time: [
    spelled(`CAST(dateTrunc('${UNIT}', {time}) AS TIMESTAMP)`, "CAST(date_trunc('$1', $2) AS TIMESTAMP)"),
    spelled(`CAST(dateAdd('${UNIT}', {1|-1|13}, {time}) AS TIMESTAMP)`, '($3 + INTERVAL ($2) $1)'),
    pinots(`toTimestamp(dateTrunc('${UNIT}', {time}, 'MILLISECONDS', ${ZONE}))`),
  ],
  wideInt: [
    'CAST({wideInt} AS BIGINT)',
    spelled('CAST({time} AS BIGINT)', 'epoch_ms($1)'),
    pinots("timeConvert(CAST({time} AS BIGINT), 'MILLISECONDS', '{SECONDS|HOURS|DAYS}')"),
    pinots("dateTimeConvert({time}, '1:MILLISECONDS:EPOCH', '1:{SECONDS|HOURS}:EPOCH', '{15:MINUTES|1:DAYS}')"),
    pinots('{toEpochSecondsRounded|toEpochMinutesBucket}(CAST({time} AS BIGINT), {10|7})'),
  ],
  wideReal: [
    'ABS({wideReal})',
    unless('refused-expression', '(- {wideReal})'),
    'CAST({wideInt} AS DOUBLE)',
    signed('{FLOOR|CEIL}({wideReal})'),
  ],
  decimal: ['({decimal} {+|-} {decimal})', '({decimal} * {@int})', 'ABS({decimal})'].map((sql) =>
    unless('decimal-scale', sql),
  ),
  bytes: [spelled('toUtf8({text})', 'encode($1)')],
  ints: [
    pinots('valueIn({@ints}, {#int}, {#int}, 1)'),
    spelled('array{Sort|Reverse}Int({ints})', 'list_$1($2)'),
    pinots('arrayDistinctInt({ints})'),
    pinots('array{Union|Concat}Int({ints}, {ints})'),
  ],
  texts: [pinots("split({text}, '{,| }')")],
};
