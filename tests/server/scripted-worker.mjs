// A worker whose one service does as the request says, for faults that no real service shows on
// demand. Its reply tells which thread answered, with which keys, and how many sessions are open.
import { threadId } from 'node:worker_threads'
import { CipherloomError } from 'cipherloom'
import { serveTasks } from '../../dist/server/compute/task-runner.js'

const text = (bytes) => Buffer.from(bytes).toString().trim()
let openSessions = 0

function respond(keys, request) {
  const command = text(request)
  if (command === 'exit') process.exit(7)
  if (command === 'spin') for (;;);

  if (command === 'trap') throw new WebAssembly.RuntimeError('private detail')
  if (command === 'refuse') throw new CipherloomError('NOISE_BUDGET_EXCEEDED', 'Too deep.')
  return Buffer.from(JSON.stringify({ threadId, keys: text(keys), command, openSessions }))
}

async function loadHost() {
  return {
    plan: { protocol: 'scripted' },
    manifest: Uint8Array.of(1, 2, 3),
    limits: { keyBytes: 10_000, requestBytes: 1_000_000 },
    openSession(keys) {
      openSessions++
      return { respond: (request) => respond(keys, request), close: () => openSessions-- }
    },
  }
}

serveTasks(loadHost)
