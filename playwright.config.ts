import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/find-chromium';

export default defineConfig({
  testDir: 'e2e',
  // Each has a console of its own.
  workers: 2,
  timeout: 300_000,
  // Many steps wait for a scan, which a console that is still starting on a busy machine takes long over.
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 60_000,
    // Recording a trace, and drawing through an emulated GPU, each slow a small machine down.
    trace: process.env.CI ? 'off' : 'retain-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu'] },
  },
});
