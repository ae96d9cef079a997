import { browserPath } from '../../scripts/bench/browsers.mjs'

/** With CIPHERLOOM_CHROMIUM set, the browser tests are never skipped: a wrong path fails them. */
export const chromiumPath = browserPath('chromium')

export const NO_CHROMIUM = 'Put chromium on PATH, or its path in CIPHERLOOM_CHROMIUM'
