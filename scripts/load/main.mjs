// Puts `cipherloom serve` under load and faults, on Linux: npm run load -- [PART...] [--minutes N] [--small-disk FOLDER]
// It fails on a wrong answer or a lost write. Times are only reported.
import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { checkNames, runAsScript } from '../lib/commands.mjs'
import { withHosts } from '../lib/hosts.mjs'
import { breakCluster, fillDisk, killServer } from './faults.mjs'
import { registerMany, sendBadRequests } from './pressure.mjs'
import { soak } from './soak.mjs'
import { measureThroughput } from './throughput.mjs'

await runAsScript(import.meta.url, async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { minutes: { type: 'string', default: '10' }, 'small-disk': { type: 'string' } },
  })
  const minutes = Number(values.minutes)
  if (!(minutes > 0 && minutes <= 1440)) throw new Error('--minutes takes a number up to 1440')
  /** @type {Record<string, (hosts: import('../lib/hosts.mjs').Hosts) => Promise<void>>} */
  const parts = {
    soak: (hosts) => soak(hosts, minutes),
    throughput: measureThroughput,
    kills: killServer,
    cluster: breakCluster,
    disk: (hosts) => fillDisk(hosts, values['small-disk']),
    refusals: sendBadRequests,
    keys: registerMany,
  }
  const names = positionals.length > 0 ? positionals : Object.keys(parts)
  checkNames('part', names, Object.keys(parts))
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}.`)
  for (const name of names) await withHosts(parts[name])
})
