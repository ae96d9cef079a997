import { Worker } from 'node:worker_threads'
import type { Server, ServerOptions } from 'cipherloom/server'
import { startServer } from '../../dist/server/lifecycle.js'

/** A server whose threads run a script of this folder. */
export function startWith(script: string, options: ServerOptions): Promise<Server> {
  const file = new URL(script, import.meta.url)
  return startServer(options, (workerData) => new Worker(file, { workerData, execArgv: [] }))
}
