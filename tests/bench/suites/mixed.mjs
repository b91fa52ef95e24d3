// An analyst's everyday expressions over the events table: dates, math, text and conditions.
export { generate, tables } from './events.mjs';

/** Each takes the SQL, and DuckDB's where that differs. */
function query(name, template, ours, theirs = ours) {
  return { name, sql: template(ours), duckdb: template(theirs) };
}

const grouped = (key) => `SELECT ${key} AS k, COUNT(*), AVG(latencyMs) FROM events GROUP BY k ORDER BY k LIMIT 5000`;
const commonest = (key) => `SELECT ${key} AS k, COUNT(*) AS n FROM events GROUP BY k ORDER BY n DESC, k LIMIT 10`;
const counted = (condition) => `SELECT COUNT(*) FROM events WHERE ${condition}`;
const totalled = (aggregates) => `SELECT ${aggregates} FROM events`;

const time = 'epoch_ms(ts)';
const truncated = (unit) => `epoch_ms(date_trunc('${unit}', ${time})::TIMESTAMP)`;
// DuckDB-WASM fetches its zones as an extension, so the one change of the clocks in the data is spelled out.
const newYorkOffset = (instant) => `CASE WHEN ${instant} < 1741503600000 THEN -18000000 ELSE -14400000 END`;
const newYorkDay = `(ts + ${newYorkOffset('ts')}) // 86400000 * 86400000`;
const someUsers = Array.from({ length: 300 }, (_, i) => 7_000_000_000 + i * 37 * 7919).join(', ');

export const queries = [
  query('hour-of-day', grouped, 'HOUR(ts)', `hour(${time})`),
  query('weekend', counted, 'DAYOFWEEK(ts) >= 6', `isodow(${time}) >= 6`),
  query('year-month', grouped, 'YEAR(ts) * 100 + MONTH(ts)', `year(${time}) * 100 + month(${time})`),
  query('by-week', grouped, "DATETRUNC('WEEK', ts)", truncated('week')),
  query('by-month', grouped, "DATETRUNC('MONTH', ts)", truncated('month')),
  query(
    'by-zoned-day',
    grouped,
    "DATETRUNC('DAY', ts, 'MILLISECONDS', 'America/New_York')",
    `${newYorkDay} - ${newYorkOffset(newYorkDay)}`,
  ),
  query(
    'quarter-hours',
    commonest,
    "DATETIMECONVERT(ts, '1:MILLISECONDS:EPOCH', '1:MINUTES:EPOCH', '15:MINUTES')",
    'ts // 900000 * 15',
  ),
  query('format-day', grouped, "TODATETIME(ts, 'yyyy-MM-dd')", `strftime(${time}, '%Y-%m-%d')`),
  query('histogram', grouped, 'FLOOR(latencyMs / 100) * 100'),
  query('round', totalled, 'SUM(ROUND(latencyMs, 1)), SUM(ROUND(price * quantity, 0))'),
  query('abs-sqrt', totalled, 'AVG(ABS(latencyMs - price)), AVG(SQRT(latencyMs))'),
  query('log-power', totalled, 'AVG(LN(latencyMs + 1)), AVG(POWER(latencyMs - price, 2))'),
  query('cast', totalled, 'SUM(CAST(latencyMs AS INT))', 'SUM(CAST(TRUNC(latencyMs) AS INT))'),
  query('integers', totalled, 'SUM(quantity * status + productId), MAX(ts - userId)'),
  query('modulo', counted, 'userId % 10 = 3 AND ts % 1000 < 500'),
  query(
    'division',
    totalled,
    'SUM(productId / quantity), MAX(ts / 1000)',
    'SUM(productId // quantity), MAX(ts // 1000)',
  ),
  query('greatest', totalled, 'SUM(GREATEST(latencyMs, price)), SUM(price / NULLIF(quantity - 1, 0))'),
  query('coalesce', commonest, "COALESCE(searchTerm, device, 'none')"),
  query('length', totalled, 'AVG(LENGTH(url)), MAX(LENGTH(searchTerm))'),
  query('substring', commonest, 'LOWER(SUBSTRING(url, 22, 4))'),
  query('concat', commonest, "country || '-' || device"),
  query('replace', commonest, "REPLACE(url, 'https://shop.example', '')"),
  query('starts-with', counted, "STARTS_WITH(url, 'https://shop.example/c')"),
  query('split-part', commonest, "SPLIT_PART(url, '/', 2)", "SPLIT_PART(url, '/', 4)"),
  query('regexp', counted, "REGEXP_LIKE(url, '/(red|blue)/[0-9]+$')", "regexp_matches(url, '/(red|blue)/[0-9]+$')"),
  query(
    'case-text',
    grouped,
    "CASE WHEN latencyMs < 100 THEN 'fast' WHEN latencyMs < 1000 OR status = 304 THEN 'fair' ELSE 'slow' END",
  ),
  query('long-in', counted, `userId IN (${someUsers})`),
  query('or', counted, "country = 'BA' OR status = 500 OR latencyMs > 1900 OR searchTerm LIKE 'red%'"),
];
