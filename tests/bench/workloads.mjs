import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

/** A suite's queries and the paths of its tables' files, largest first. The files are generated on first use. */
export async function workload(name, rows, seed) {
  const { tables, queries, generate } = await import(`./suites/${name}.mjs`);
  const folder = join(tmpdir(), `tastevin-bench-${name}-${rows}-${seed}`);
  if (!existsSync(folder)) {
    mkdirSync(`${folder}.partial`, { recursive: true });
    generate(`${folder}.partial`, Number(rows), Number(seed));
    renameSync(`${folder}.partial`, folder);
  }
  return { queries, files: Object.fromEntries(tables.map((table) => [table, join(folder, `${table}.csv`)])) };
}

/** The command line's `--name value` pairs, over their defaults. */
export function settings(defaults) {
  const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' }]));
  return { ...defaults, ...parseArgs({ options }).values };
}
