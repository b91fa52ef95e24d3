// Web events with skewed keys, and the products that they name.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomFrom, writeCsv } from './data.mjs';

export const tables = ['events', 'products'];
export const queries = JSON.parse(readFileSync(new URL('events.json', import.meta.url), 'utf8'));

const PRODUCTS = 20_000;
const START = Date.UTC(2025, 0, 1);
const SPAN = 90 * 86_400_000;
const countries = Array.from({ length: 200 }, (_, i) => String.fromCharCode(65 + (i % 26), 65 + Math.floor(i / 26)));
const devices = ['phone', 'desktop', 'tablet', 'tv', 'watch'];
const statuses = [200, 200, 200, 200, 200, 200, 301, 304, 404, 500];
const words = ['red', 'blue', 'café', 'shoes', 'lamp', 'chair', 'cheap', 'used', 'wool', 'glass', 'book', 'tent'];

export function generate(folder, rows, seed) {
  const { uniform, below } = randomFrom(seed);
  const skewed = (n) => Math.floor(uniform() ** 3 * n);

  function event(i) {
    const page = skewed(200_000);
    const term = uniform() < 0.85 ? '' : `"${words[below(12)]}, ${words[below(12)]} ${below(500)}"`;
    return [
      START + Math.floor((i / rows) * SPAN) + below(60_000),
      7_000_000_000 + skewed(Math.ceil(rows / 5)) * 7919,
      skewed(PRODUCTS),
      countries[skewed(200)],
      devices[skewed(5)],
      statuses[below(10)],
      `https://shop.example/${words[page % 12]}/${page.toString(36)}`,
      term,
      1 + below(10),
      (below(50_000) / 100).toFixed(2),
      (uniform() ** 2 * 2000).toFixed(4),
    ].join(',');
  }

  const header = 'ts,userId,productId,country,device,status,url,searchTerm,quantity,price,latencyMs';
  writeCsv(join(folder, 'events.csv'), header, rows, event);
  const product = (id) => `${id},category${below(40)},brand${skewed(900)}`;
  writeCsv(join(folder, 'products.csv'), 'productId,category,brand', PRODUCTS, product);
}
