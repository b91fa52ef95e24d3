// The ten group-by questions of the h2oai db-benchmark, on data of its G1 shape: 100 small groups, unsorted, no nulls.
import { join } from 'node:path';
import { randomFrom, writeCsv } from './data.mjs';

const GROUPS = 100;

export const tables = ['x'];

export function generate(folder, rows, seed) {
  const { uniform, below } = randomFrom(seed);
  const many = Math.ceil(rows / GROUPS);
  const id = (count, digits) => `id${String(1 + below(count)).padStart(digits, '0')}`;
  const line = () => {
    const keys = [id(GROUPS, 3), id(GROUPS, 3), id(many, 10), 1 + below(GROUPS), 1 + below(GROUPS), 1 + below(many)];
    return [...keys, 1 + below(5), 1 + below(15), (uniform() * 100).toFixed(6)].join(',');
  };
  writeCsv(join(folder, 'x.csv'), 'id1,id2,id3,id4,id5,id6,v1,v2,v3', rows, line);
}

export const queries = [
  { sql: 'SELECT id1, SUM(v1) FROM x GROUP BY id1' },
  { sql: 'SELECT id1, id2, SUM(v1) FROM x GROUP BY id1, id2' },
  { sql: 'SELECT id3, SUM(v1), AVG(v3) FROM x GROUP BY id3' },
  { sql: 'SELECT id4, AVG(v1), AVG(v2), AVG(v3) FROM x GROUP BY id4' },
  { sql: 'SELECT id6, SUM(v1), SUM(v2), SUM(v3) FROM x GROUP BY id6' },
  {
    // Pinot's percentile is one of the values, and the upper of two in the middle.
    sql: 'SELECT id4, id5, PERCENTILE(v3, 50), STDDEV_SAMP(v3) FROM x GROUP BY id4, id5',
    duckdb: 'SELECT id4, id5, QUANTILE_DISC(v3, 0.500001), STDDEV_SAMP(v3) FROM x GROUP BY id4, id5',
  },
  { sql: 'SELECT id3, MAX(v1) - MIN(v2) FROM x GROUP BY id3' },
  {
    sql: 'SELECT id6, v3 FROM (SELECT id6, v3, ROW_NUMBER() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place FROM x) t WHERE place <= 2',
  },
  { sql: 'SELECT id2, id4, POWER(CORR(v1, v2), 2) FROM x GROUP BY id2, id4' },
  {
    // It has a group for each row, so it is summed up, as the original does to check it.
    sql: 'SELECT COUNT(*), SUM(total), SUM(n) FROM (SELECT SUM(v3) AS total, COUNT(*) AS n FROM x GROUP BY id1, id2, id3, id4, id5, id6) t',
  },
].map((query, index) => ({ name: `h2o-${index + 1}`, isUnordered: true, ...query }));
