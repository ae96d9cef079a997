import * as search from 'cipherloom/search'
import * as spam from 'cipherloom/spam'
import { loadHost } from '../../dist/protocols/hosts.js'
import { fuzz, type Target } from './support/campaign.js'
import { deliver, MAIL_METHODS, mailFilter } from './support/local-mail.js'
import { searchOnce } from './support/local-search.js'
import { localServices } from './support/local-services.js'
import { learnEnvelopes } from './support/mutate-envelope.js'

function fileTarget(name: string, file: Uint8Array, visit, cases = 10): Target {
  return {
    name,
    cases,
    async run({ forge, use }) {
      const host = await loadHost(forge(file))
      // A server publishes the plan.
      JSON.stringify(host.plan)
      await use(() => visit(host, (bytes: Uint8Array) => bytes))
    },
  }
}

const targets = localServices.map(({ name, file, visit }) => fileTarget(name, file, visit))
for (const [name, options] of Object.entries(MAIL_METHODS))
  targets.push(fileTarget(name, (await spam.compile(mailFilter, options)).toBytes(), deliver, 3))
targets.push(fileTarget('search', (await search.compile()).toBytes(), searchOnce, 3))

fuzz(learnEnvelopes, targets)
