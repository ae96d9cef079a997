// Bundlers find a thread's script only where Node's Worker and the address are written out together.
import { Worker } from 'node:worker_threads'
import { CipherloomError } from '../runtime/errors.js'

/** The data must be a plain object, since Turbopack adds fields to it. */
export type ThreadStarter = (workerData: object) => Worker

/** Flags of the parent, such as --input-type, can keep a thread from starting. */
const NO_FLAGS: string[] = []

export const startTaskThread: ThreadStarter = (workerData) =>
  new Worker(new URL('./compute/task-thread.js', import.meta.url), {
    workerData,
    execArgv: NO_FLAGS,
    // V8 would give each thread's short-lived objects several times as much.
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  })

export const startSqliteThread: ThreadStarter = (workerData) =>
  new Worker(new URL('./storage/sqlite-thread.js', import.meta.url), {
    workerData,
    execArgv: NO_FLAGS,
  })

/** Throws if a thread failed for want of its script. In a bundle, that may have no address at all. */
export function checkThreadFile(cause: unknown): void {
  const { code = '', message } = cause as NodeJS.ErrnoException
  if (!/MODULE_NOT_FOUND$|^ERR_INVALID_URL$/.test(code)) return
  throw new CipherloomError(
    'UNSUPPORTED_PLATFORM',
    `The server cannot load a thread's files (${message.split('\n')[0]}). If it is bundled, leave ` +
      "cipherloom external: in esbuild with --external:cipherloom, and in Next.js with serverExternalPackages: ['cipherloom'].",
    { cause },
  )
}
