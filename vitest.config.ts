import { configDefaults, defineConfig } from 'vitest/config';

/** `--mode interop` runs the tests that need a Pinot cluster, and no others. */
export default defineConfig(({ mode }) => ({
  test:
    mode === 'interop'
      ? {
          include: ['tests/interop/**/*.test.ts'],
          globalSetup: 'tests/interop/support/setup.ts',
          testTimeout: 180_000,
          hookTimeout: 180_000,
          // They spend most of their time waiting for the cluster.
          maxWorkers: 3,
          ...(process.env.PINOT_SUBSET && { testNamePattern: /\[any cluster\]/ }),
        }
      : {
          include: ['tests/**/*.test.ts'],
          exclude: [...configDefaults.exclude, 'tests/interop/**'],
          testTimeout: 60_000,
        },
}));
