import * as ole from 'cipherloom/ole'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import { loadHost } from '../../dist/protocols/hosts.js'
import { fuzz, type Target } from './support/campaign.js'
import { jointTargets } from './support/joint-targets.js'
import { deliver, MAIL_METHODS, mailFilter } from './support/local-mail.js'
import { searchOnce } from './support/local-search.js'
import { ADDRESS, localServices, reach } from './support/local-services.js'
import { studyTargets } from './support/local-study.js'
import { learnEnvelopes } from './support/mutate-envelope.js'
import { schemeTargets } from './support/scheme-targets.js'

const same = (bytes: Uint8Array) => bytes

async function visitTarget(name: string, file: Uint8Array, visit, cases: number): Promise<Target> {
  const host = await loadHost(file)
  return { name: `${name} service`, cases, run: ({ forge }) => visit(host, forge) }
}

async function savedClientTarget(): Promise<Target> {
  const host = await loadHost(localServices[0].file)
  const keys = (await program.connect(ADDRESS, reach(host, same))).toBytes()
  return {
    name: 'saved client',
    cases: 15,
    async run({ forge, use }) {
      const client = await program.connect(ADDRESS, { ...reach(host, same), keys: forge(keys) })
      await use(() => client.run({ x: 1 }))
    },
  }
}

async function ticketTarget(): Promise<Target> {
  const service = await ole.compile({ modulus: 257 })
  const client = await ole.connect(ADDRESS, reach(await loadHost(service.toBytes()), same))
  const { ticket } = (await client.stream([1]).next()).value
  // A service redeems a ticket only once.
  const run = async ({ forge }) => (await ole.loadService(service.toBytes())).redeem(forge(ticket))
  return { name: 'OLE ticket', cases: 10, run }
}

const targets = [
  ...schemeTargets,
  ...jointTargets,
  ...studyTargets,
  await savedClientTarget(),
  await ticketTarget(),
]
for (const { name, file, visit } of localServices)
  targets.push(await visitTarget(name, file, visit, 5))
for (const [name, options] of Object.entries(MAIL_METHODS)) {
  const service = await spam.compile(mailFilter, options)
  targets.push(await visitTarget(name, service.toBytes(), deliver, 1))
}
targets.push(await visitTarget('search', (await search.compile()).toBytes(), searchOnce, 2))

fuzz(learnEnvelopes, targets)
