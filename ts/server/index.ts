import { type Server, startServer } from './lifecycle.js'
import type { ServerOptions, WorkerOptions } from './options.js'
import { startWorker, type Worker } from './queue/queue-worker.js'
import { startTaskThread } from './thread-files.js'

export type { Service } from '../runtime/service.js'
export type { CloseOptions } from './grace.js'
export type { Server } from './lifecycle.js'
export type { ServerLimits } from './limits.js'
export type { LogEntry } from './monitor.js'
export type { ServerOptions, WorkerOptions } from './options.js'
export type { Worker } from './queue/queue-worker.js'

/** Loads the services into worker threads. Nothing is reachable until it listens or is mounted. */
export async function createServer(options: ServerOptions = {}): Promise<Server> {
  return startServer(options, startTaskThread)
}

/** Computes the requests of the servers that have the same `queue`, database and service files. */
export async function createWorker(options: WorkerOptions): Promise<Worker> {
  return startWorker(options)
}
