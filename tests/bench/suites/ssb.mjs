// The Star Schema Benchmark of O'Neil, O'Neil and Chen: its 13 queries, on the columns that they read.
import { join } from 'node:path';
import { randomFrom, writeCsv } from './data.mjs';

const NATIONS = Object.entries({
  AFRICA: 'ALGERIA,ETHIOPIA,KENYA,MOROCCO,MOZAMBIQUE',
  AMERICA: 'ARGENTINA,BRAZIL,CANADA,PERU,UNITED STATES',
  ASIA: 'CHINA,INDIA,INDONESIA,JAPAN,VIETNAM',
  EUROPE: 'FRANCE,GERMANY,ROMANIA,RUSSIA,UNITED KINGDOM',
  'MIDDLE EAST': 'EGYPT,IRAN,IRAQ,JORDAN,SAUDI ARABIA',
}).flatMap(([region, nations]) => nations.split(',').map((nation) => ({ region, nation })));
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const DAY_MS = 86_400_000;
const DAYS = 2557;

export const tables = ['lineorder', 'customer', 'supplier', 'part', 'dates'];

function dayAt(index) {
  const date = new Date(Date.UTC(1992, 0, 1) + index * DAY_MS);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const yearMonth = year * 100 + month + 1;
  const week = 1 + Math.floor((date - Date.UTC(year, 0, 1)) / DAY_MS / 7);
  return [yearMonth * 100 + date.getUTCDate(), year, yearMonth, MONTHS[month] + year, week];
}

export function generate(folder, rows, seed) {
  const { below } = randomFrom(seed);
  const [customers, suppliers, parts] = [200, 3000, 30].map((share) => Math.ceil(rows / share));
  const days = Array.from({ length: DAYS }, (_, index) => dayAt(index));
  const write = (table, columns, count, cells) =>
    writeCsv(join(folder, `${table}.csv`), columns.replaceAll(' ', ','), count, (row) => cells(row).join(','));

  let order = { key: 0, linesLeft: 0 };
  const facts = 'lo_quantity lo_extendedprice lo_discount lo_revenue lo_supplycost';
  write('lineorder', `lo_orderkey lo_custkey lo_orderdate lo_partkey lo_suppkey ${facts}`, rows, () => {
    if (order.linesLeft-- === 0) {
      order = {
        key: order.key + 1,
        linesLeft: below(7),
        customer: 1 + below(customers),
        day: days[below(DAYS - 151)][0],
      };
    }
    const [part, quantity, discount] = [1 + below(parts), 1 + below(50), below(11)];
    const price = 90_000 + (Math.floor(part / 10) % 20_001) + 100 * (part % 1000);
    const revenue = Math.floor((quantity * price * (100 - discount)) / 100);
    const keys = [order.key, order.customer, order.day, part, 1 + below(suppliers)];
    return [...keys, quantity, quantity * price, discount, revenue, Math.floor(price * 0.6)];
  });

  const placed = (row) => {
    const { region, nation } = NATIONS[below(NATIONS.length)];
    return [row + 1, nation.padEnd(9).slice(0, 9) + below(10), nation, region];
  };
  write('customer', 'c_custkey c_city c_nation c_region', customers, placed);
  write('supplier', 's_suppkey s_city s_nation s_region', suppliers, placed);
  write('part', 'p_partkey p_mfgr p_category p_brand1', parts, (row) => {
    const maker = `MFGR#${1 + below(5)}`;
    const category = maker + (1 + below(5));
    return [row + 1, maker, category, category + (1 + below(40))];
  });
  write('dates', 'd_datekey d_year d_yearmonthnum d_yearmonth d_weeknuminyear', DAYS, (row) => days[row]);
}

const LINKS = {
  dates: 'lo_orderdate = d_datekey',
  customer: 'lo_custkey = c_custkey',
  supplier: 'lo_suppkey = s_suppkey',
  part: 'lo_partkey = p_partkey',
};

function star(dimensions, filter) {
  const links = dimensions.map((dimension) => LINKS[dimension]);
  return `FROM ${[...dimensions, 'lineorder'].join(', ')} WHERE ${[...links, filter].join(' AND ')}`;
}

const discounts = (filter) => `SELECT SUM(lo_extendedprice * lo_discount) AS revenue ${star(['dates'], filter)}`;
const brands = (filter) =>
  `SELECT SUM(lo_revenue), d_year, p_brand1 ${star(['dates', 'part', 'supplier'], filter)} GROUP BY d_year, p_brand1 ORDER BY d_year, p_brand1`;
const trade = (keys, filter) =>
  `SELECT ${keys}, d_year, SUM(lo_revenue) AS revenue ${star(['customer', 'supplier', 'dates'], filter)} GROUP BY ${keys}, d_year ORDER BY d_year, revenue DESC`;
const profit = (keys, filter) =>
  `SELECT d_year, ${keys}, SUM(lo_revenue - lo_supplycost) AS profit ${star(['dates', 'customer', 'supplier', 'part'], filter)} GROUP BY d_year, ${keys} ORDER BY d_year, ${keys}`;

const YEARS = 'd_year >= 1992 AND d_year <= 1997';
const LATE_YEARS = '(d_year = 1997 OR d_year = 1998)';
const CITIES = ['c', 's'].map((side) => `(${side}_city = 'UNITED KI1' OR ${side}_city = 'UNITED KI5')`).join(' AND ');
const AMERICAN = "c_region = 'AMERICA' AND s_region = 'AMERICA' AND (p_mfgr = 'MFGR#1' OR p_mfgr = 'MFGR#2')";

export const queries = Object.entries({
  1.1: discounts('d_year = 1993 AND lo_discount BETWEEN 1 AND 3 AND lo_quantity < 25'),
  1.2: discounts('d_yearmonthnum = 199401 AND lo_discount BETWEEN 4 AND 6 AND lo_quantity BETWEEN 26 AND 35'),
  1.3: discounts(
    'd_weeknuminyear = 6 AND d_year = 1994 AND lo_discount BETWEEN 5 AND 7 AND lo_quantity BETWEEN 26 AND 35',
  ),
  2.1: brands("p_category = 'MFGR#12' AND s_region = 'AMERICA'"),
  2.2: brands("p_brand1 BETWEEN 'MFGR#2221' AND 'MFGR#2228' AND s_region = 'ASIA'"),
  2.3: brands("p_brand1 = 'MFGR#2239' AND s_region = 'EUROPE'"),
  3.1: trade('c_nation, s_nation', `c_region = 'ASIA' AND s_region = 'ASIA' AND ${YEARS}`),
  3.2: trade('c_city, s_city', `c_nation = 'UNITED STATES' AND s_nation = 'UNITED STATES' AND ${YEARS}`),
  3.3: trade('c_city, s_city', `${CITIES} AND ${YEARS}`),
  3.4: trade('c_city, s_city', `${CITIES} AND d_yearmonth = 'Dec1997'`),
  4.1: profit('c_nation', AMERICAN),
  4.2: profit('s_nation, p_category', `${AMERICAN} AND ${LATE_YEARS}`),
  4.3: profit(
    's_city, p_brand1',
    `c_region = 'AMERICA' AND s_nation = 'UNITED STATES' AND ${LATE_YEARS} AND p_category = 'MFGR#14'`,
  ),
}).map(([number, sql]) => ({ name: `ssb-${number}`, sql }));
