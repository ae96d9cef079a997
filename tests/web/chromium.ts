import { findProgram } from '../../scripts/lib/commands.mjs'

/** With CIPHERLOOM_CHROMIUM set, the browser tests are never skipped: a wrong path fails them. */
export const chromiumPath: string | undefined =
  process.env.CIPHERLOOM_CHROMIUM ||
  findProgram('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable')

export const NO_CHROMIUM = 'Put chromium on PATH, or its path in CIPHERLOOM_CHROMIUM'
