// A test's timeout can't interrupt a loop or an allocation, so another thread watches for those.
import { Worker } from 'node:worker_threads'

const HANG_MS = 60_000
const MOST_RESIDENT_BYTES = 2 * 2 ** 30

const WATCH = `
  const { parentPort } = require('node:worker_threads')
  let advice, started
  parentPort.on('message', (message) => ([advice, started] = [message, Date.now()]))
  setInterval(() => {
    const isLarge = process.memoryUsage.rss() > ${MOST_RESIDENT_BYTES}
    if (!advice || !(isLarge || Date.now() - started > ${HANG_MS})) return
    require('node:fs').writeSync(2, \`A case \${isLarge ? 'took too much memory' : 'hangs'}. \${advice}\\n\`)
    process.kill(process.pid, 'SIGKILL')
  }, 100)`

let worker: Worker | undefined

/** Ends this process if the case that `advice` names hangs or takes too much memory. */
export function watch(advice: string | undefined): void {
  worker ??= new Worker(WATCH, { eval: true, execArgv: [] })
  worker.unref()
  worker.postMessage(advice)
}
