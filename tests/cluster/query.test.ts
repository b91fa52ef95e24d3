import { expect, onTestFinished, test } from 'vitest';
import { openTestDatabase } from '../support/database.ts';

/** A database whose cluster answers each query with the JSON text that `answer` gives. */
async function open(answer: (sql: string, options: string) => string) {
  const asked: string[] = [];
  const db = await openTestDatabase({
    async fetch(_, { body }) {
      const { sql, queryOptions } = JSON.parse(body as string);
      asked.push(sql);
      return new Response(answer(sql, queryOptions));
    },
  });
  onTestFinished(() => db.close());
  return { asked, query: (sql, options?) => db.cluster.query(sql, { controller: 'pinot.test', options }) };
}
function table(types: string[], rows: string, rest = '') {
  const dataSchema = JSON.stringify({ columnNames: types, columnDataTypes: types });
  return `{"resultTable":{"dataSchema":${dataSchema},"rows":[${rows}]}${rest}}`;
}

/** Reads times as a broker in a zone would. */
function readTimes(sql: string, offsetAt: (clock: string) => string) {
  const read = ([, clock]: string[]) => Date.parse(clock.replace(' ', 'T') + offsetAt(clock));
  return table([], JSON.stringify(Array.from(sql.matchAll(/'(.*?)\.0'/g), read)));
}

test("Pinot's JSON becomes the values of db.query", async () => {
  const cells = [
    ['LONG', '-9223372036854775808', -(2n ** 63n)],
    ['DOUBLE', '"-Infinity"', -Infinity],
    ['FLOAT_ARRAY', '[0.1,"NaN"]', [Math.fround(0.1), NaN]],
    ['BIG_DECIMAL', '"1.50E+3"', '1500'],
    ['BYTES', '"00ff"', Uint8Array.of(0, 255)],
    [
      'TIMESTAMP_ARRAY',
      '["12000-01-01 00:00:00.5","0001-01-03 00:00:00.0"]',
      [Date.UTC(12_000, 0) + 500, Date.parse('0001-01-01')],
    ],
    ['MAP', '{"a":1}', '{"a":1}'],
    ['INT', 'null', null],
  ] as const;
  const answer = table(
    cells.map(([type]) => type),
    `[${cells.map(([, json]) => json).join()}]`,
    ',"stageStats":{}',
  );
  const { query } = await open((sql) => (sql.includes('CAST') ? readTimes(sql, () => 'Z') : answer));
  const result = await query('SELECT * FROM t');
  expect(result.rows()).toEqual([cells.map(([, , value]) => value)]);
  expect(result.toArrow().numRows).toBe(1);
  expect(result.stats).toMatchObject({ usedMultistageEngine: true, partialResult: false });
});

test('times from a broker in another zone are the instants that were stored', async () => {
  const clocks = ['2024-01-01 12:00:00', '2024-03-31 01:59:00', '2024-03-31 03:00:00'];
  const berlin = (clock) => (clock >= '2024-03-31 03' ? '+02:00' : '+01:00');
  const answer = table(['TIMESTAMP'], clocks.map((clock) => `["${clock}.0"]`).join());
  const { query } = await open((sql) => (sql.includes('CAST') ? readTimes(sql, berlin) : answer));
  const instants = ['2024-01-01T11:00Z', '2024-03-31T00:59Z', '2024-03-31T01:00Z'].map(Date.parse);
  expect((await query('SELECT seen FROM t')).rows().flat()).toEqual(instants);
});

test.each([
  ["SELECT 'limit' FROM t; -- all", {}, "SELECT 'limit' FROM t LIMIT 1000000; -- all"],
  ['SELECT a FROM t OPTION(x=1)', {}, 'SELECT a FROM t LIMIT 1000000 OPTION(x=1)'],
  ['SELECT a FROM t LIMIT 3', {}, 'SELECT a FROM t LIMIT 3'],
  ['SELECT a FROM t', { useMultistageEngine: false }, 'SELECT a FROM t'],
])('with no multi-stage engine, %s under %j runs as %s', async (sql, options, run) => {
  const refusal = '{"exceptions":[{"errorCode":450,"message":"V2 Multi-Stage query engine not enabled."}]}';
  const { query, asked } = await open((_, given) => (given.includes('Engine=true') ? refusal : table(['INT'], '[1]')));
  expect((await query(sql, options)).stats.usedMultistageEngine).toBe(false);
  expect(asked.at(-1)).toBe(run);
});

test('a cluster that ignores the choice of engine does not cut the answer at ten rows', async () => {
  const { query } = await open((sql) =>
    table(
      ['INT'],
      Array(sql.includes('LIMIT') ? 12 : 10)
        .fill('[1]')
        .join(),
    ),
  );
  expect((await query('SELECT a FROM t')).rowCount).toBe(12);
});
