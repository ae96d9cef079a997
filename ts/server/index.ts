import { type Server, startServer } from './lifecycle.js'
import type { ServerOptions } from './options.js'

export type { Server } from './lifecycle.js'
export type { ServerLimits, ServerOptions } from './options.js'

/** Loads the services into worker threads. Nothing is reachable until `listen` is called. */
export function createServer(options: ServerOptions = {}): Promise<Server> {
  return startServer(options, new URL('./worker.js', import.meta.url))
}
