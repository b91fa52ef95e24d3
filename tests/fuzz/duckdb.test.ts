import { test } from 'vitest';
import { startDuckDb } from './support/duckdb.ts';
import { expectAgreement, TIMEOUT } from './support/search.ts';
import { engineOf, loadTables } from './support/tastevin.ts';

test('the default dialect answers random queries as DuckDB does', { timeout: TIMEOUT }, async () => {
  const target = { peer: 'duckdb', isSingleStage: false, seesNulls: true } as const;
  const loadDuckDb = await startDuckDb(target);
  await expectAgreement({
    target,
    queries: 100,
    open: async (tables, seed) => [
      loadDuckDb(tables),
      engineOf('Tastevin', await loadTables(tables, { workers: 1 + (seed % 3), segments: 1 + (seed % 5) })),
    ],
  });
});
