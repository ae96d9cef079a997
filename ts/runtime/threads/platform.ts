// The ways to start a worker. Node's modules are looked up at run time, so no bundler sees them.
import type { FromWorker, ToWorker } from './messages.js'
import { serve } from './serve.js'

export interface RawWorker {
  postMessage(message: ToWorker, transfer: ArrayBuffer[]): void
  terminate(): unknown
  /** Only Node's workers have these two. */
  ref?(): void
  unref?(): void
}

/** It may also throw. */
export type Starter = (onMessage: (message: FromWorker) => void, onEnd: () => void) => RawWorker

const node =
  typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined

export function coreCount(): number {
  return (
    node?.getBuiltinModule('node:os').availableParallelism() ??
    globalThis.navigator?.hardwareConcurrency ??
    1
  )
}

/** In the order in which to try them. */
export function startersOfPlatform(): Starter[] {
  if (node) return [startInNode]
  // Some bundlers don't follow a worker's address, and some policies forbid a blob.
  return typeof Worker === 'function' ? [startFromFile, startFromBlob] : []
}

const startInNode: Starter = (onMessage, onEnd) => {
  const { Worker: Thread } = process.getBuiltinModule('node:worker_threads')
  const source = `(${serve})(process.getBuiltinModule('node:worker_threads').parentPort)`
  // Flags of the parent, such as --input-type, can keep a worker from starting.
  const thread = new Thread(source, { eval: true, execArgv: [] })
  return thread
    .on('message', onMessage)
    .on('messageerror', onEnd)
    .on('error', onEnd)
    .on('exit', onEnd)
}

// Bundlers find a worker's script only where this is written out.
const startFromFile: Starter = (...listeners) =>
  listen(
    new Worker(new URL('./cipherloom-worker.js', import.meta.url), { type: 'module' }),
    ...listeners,
  )

let blobAddress: string | undefined

const startFromBlob: Starter = (...listeners) => {
  blobAddress ??= URL.createObjectURL(new Blob([`(${serve})(self)`], { type: 'text/javascript' }))
  return listen(new Worker(blobAddress), ...listeners)
}

function listen(worker: Worker, ...[onMessage, onEnd]: Parameters<Starter>): RawWorker {
  worker.onmessage = ({ data }) => onMessage(data)
  worker.onmessageerror = onEnd
  worker.onerror = (event) => {
    // The page has no use for an error that we recover from.
    event.preventDefault()
    // Firefox under remote control hangs more often if the next one is started during this event.
    setTimeout(onEnd)
  }
  return worker
}
