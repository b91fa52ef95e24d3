import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/find-chromium.mjs';

export default defineConfig({
  testDir: 'tests/browser',
  timeout: 60_000,
  // Each test's page starts a worker for every core.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: { executablePath: findChromium(), args: ['--disable-background-networking'] } },
});
