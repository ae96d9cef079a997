// A worker whose service splits every request. A request is JSON: what each share does, and how long
// the work claims to be. The reply lists the threads that took part.
import { threadId } from 'node:worker_threads'
import { CipherloomError } from 'cipherloom'
import { inShares } from '../../dist/runtime/shares.js'
import { serveTasks } from '../../dist/server/compute/task-runner.js'

const parse = (bytes) => JSON.parse(Buffer.from(bytes).toString())
const encode = (value) => new TextEncoder().encode(JSON.stringify(value))

function work(keys, request, index) {
  const command = parse(request).commands?.[index]
  if (command === 'exit') process.exit(7)
  if (command === 'spin') for (;;);
  if (command === 'refuse') throw new CipherloomError('DAMAGED_DATA', `Share ${index} is bad.`)
  return encode({ threadId, index, keys: Buffer.from(keys).toString() })
}

async function loadHost() {
  return {
    plan: { protocol: 'scripted' },
    manifest: Uint8Array.of(1),
    limits: { keyBytes: 100, requestBytes: 10_000 },
    openSession: (keys) => ({
      async respond(request, team) {
        const size = { most: 9, workMs: parse(request).workMs ?? 5000 }
        const shares = await inShares(team, request, size, () => work(keys, request, 0))
        return encode(shares.map(parse))
      },
      assist: ({ bytes, index }) => work(keys, bytes, index),
      close() {},
    }),
  }
}

serveTasks(loadHost)
