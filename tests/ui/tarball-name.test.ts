import { expect, test } from 'vitest';
import { tableOfTarball } from '../../src/ui/text/tarball-name.ts';

test.each([
  ['customer_purchases_OFFLINE_1711929600000_1712102400000_0.tar.gz', 'customer_purchases'],
  ['sales_2024_OFFLINE_0 (1).tar.gz', 'sales_2024'],
  ['sales_2024_0.tar(1).gz', 'sales_2024'],
  ['trips_16071_16072_3.tgz', 'trips'],
  ['trips_2024-01-01_2024-01-02_0.tar.zst', 'trips'],
  ['ticker__0__12__20250311T0547Z.tar', 'ticker'],
  ['day 1.TAR.GZ', 'day_1'],
  ['trips_0.csv.gz', undefined],
  ['guitar.gz', undefined],
])('%s belongs to %s', (name, table) => {
  expect(tableOfTarball(name)).toBe(table);
});
