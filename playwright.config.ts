import { defineConfig } from '@playwright/test'
import { chromiumPath } from './tests/web/chromium.js'

export default defineConfig({
  testDir: 'tests',
  testMatch: '**/*.spec.ts',
  reporter: 'list',
  workers: 1,
  forbidOnly: true,
  // These only catch hangs: key generation and evaluation are slow on a busy machine.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  use: {
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: chromiumPath,
      args: ['--disable-gpu', '--disable-quic'],
    },
  },
})
