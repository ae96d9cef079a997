import { fork } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** @typedef {{ url: string, peakMemory(): Promise<number> }} Host */

/**
 * Serves a service from a process of its own while `use` runs.
 * @template T
 * @param {{ toBytes(): Uint8Array }} service
 * @param {(host: Host) => Promise<T>} use
 */
export async function withHost(service, use, workers = 1) {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-bench-'))
  const file = join(folder, 'service.loom')
  writeFileSync(file, service.toBytes())
  const server = fork(new URL('./server-process.mjs', import.meta.url), [file, String(workers)])
  try {
    const peakMemory = () => {
      server.send('memory')
      return replyOf(server)
    }
    return await use({ url: await replyOf(server), peakMemory })
  } finally {
    if (server.connected) server.disconnect()
    rmSync(folder, { recursive: true })
  }
}

/** @type {(child: import('node:child_process').ChildProcess) => Promise<any>} */
export const replyOf = (child) =>
  new Promise((resolve, reject) => {
    child
      .once('message', resolve)
      .once('exit', () => reject(new Error('A process of the benchmark failed')))
  })
