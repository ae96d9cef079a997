import { existsSync, readFileSync } from 'node:fs'

const STATUS = '/proc/self/status'

/** This process's, in bytes. On Linux `maxRSS` starts at the parent's size, so it isn't used there. */
export function peakMemory() {
  const own = existsSync(STATUS) && /^VmHWM:\s*(\d+) kB/m.exec(readFileSync(STATUS, 'utf8'))
  return 1024 * (own ? Number(own[1]) : process.resourceUsage().maxRSS)
}
