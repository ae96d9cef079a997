import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { LRUCache } from 'lru-cache'
import { CipherloomError } from '../../runtime/errors.js'
import type { ServiceHost, Session } from '../../runtime/service.js'
import { converseOver } from '../links/worker-link.js'
import { release } from '../release.js'
import { nameOf, type Owner } from '../storage/owner.js'
import type { Outcome, Results, Task, WorkerData } from './tasks.js'
import { teamOver } from './team-port.js'

/** How many clients' expanded keys a thread keeps, whatever their size. */
const LEAST_SESSIONS = 2
const MOST_SESSIONS = 64

type HostLoader = (serviceFile: Uint8Array) => Promise<ServiceHost>
type Result = Results[Task['kind']]

/** Has this worker thread run the tasks that its `Thread` sends. */
export function serveTasks(loadHost: HostLoader): void {
  const port = parentPort as MessagePort
  const runner = new TaskRunner(loadHost, workerData)
  port.on('message', async ({ id, task }: { id: number; task: Task }) => {
    try {
      const result = await runner.run(task)
      port.postMessage({ id, result } satisfies Outcome, buffersToMove(result))
    } catch (error) {
      if (!(error instanceof CipherloomError)) return crash(error)
      const refusal = { code: error.code, message: error.message }
      port.postMessage({ id, refusal } satisfies Outcome)
    }
  })
}

class TaskRunner {
  readonly #loadHost: HostLoader
  readonly #serviceFiles: WorkerData['serviceFiles']
  readonly #hosts = new Map<string, Promise<ServiceHost>>()
  readonly #sessions: LRUCache<string, Session>

  constructor(loadHost: HostLoader, { serviceFiles, cachedKeyBytes }: WorkerData) {
    this.#loadHost = loadHost
    this.#serviceFiles = serviceFiles
    this.#sessions = new LRUCache({
      max: MOST_SESSIONS,
      maxSize: Math.max(cachedKeyBytes, LEAST_SESSIONS),
      dispose: (session) => session.close(),
    })
  }

  async run(task: Task): Promise<Result> {
    switch (task.kind) {
      case 'describe': {
        const { plan, manifest, limits, converse } = await this.#host(task.service)
        return { plan, manifest, limits, isInteractive: converse !== undefined }
      }
      case 'converse':
        return converseOver(task.port, this.#host(task.service))
      case 'open':
        await this.#open(task.owner, task.keys)
        return null
      case 'respond': {
        const session = await this.#session(task.owner, task.keys)
        if (!session) return { unanswered: task.request }
        const started = performance.now()
        const reply = await session.respond(task.request, task.port && teamOver(task.port))
        return { reply, computeMs: performance.now() - started }
      }
      case 'assist': {
        const session = await this.#session(task.owner, task.keys)
        if (!session) return { unanswered: task.share.bytes }
        if (!session.assist) throw new Error('This service delegates shares, but takes none')
        const share = { ...task.share, release: () => release(task.share.bytes) }
        const partial = (await session.assist(share)) as Uint8Array<ArrayBuffer>
        share.release()
        return { partial }
      }
    }
  }

  async #session(owner: Owner, keys?: Uint8Array<ArrayBuffer>): Promise<Session | undefined> {
    return this.#sessions.get(nameOf(owner)) ?? (keys && this.#open(owner, keys))
  }

  async #host(service: string): Promise<ServiceHost> {
    const file = this.#serviceFiles.get(service)
    if (!file) throw new Error(`This worker has no service ${service}`)
    // Links that open at the same time share one loading.
    const host = this.#hosts.get(service) ?? this.#loadHost(file)
    this.#hosts.set(service, host)
    host.catch(() => this.#hosts.delete(service))
    return host
  }

  async #open(owner: Owner, keys: Uint8Array<ArrayBuffer>): Promise<Session> {
    const host = await this.#host(owner.service)
    const { maxSize } = this.#sessions
    const size = Math.min(keys.length, Math.floor(maxSize / LEAST_SESSIONS))
    // Making room first lowers the peak, and WebAssembly memory never shrinks from its peak.
    while (this.#sessions.calculatedSize + size > maxSize) this.#sessions.pop()
    const opened = host.openSession(keys)
    const session: Session = {
      respond: (request, team) => opened.respond(request, team),
      assist: opened.assist?.bind(opened),
      close() {
        opened.close()
        release(keys)
      },
    }
    this.#sessions.set(nameOf(owner), session, { size })
    return session
  }
}

function buffersToMove(result: Result): ArrayBuffer[] {
  if (result && 'unanswered' in result) return [result.unanswered.buffer]
  return result && 'partial' in result ? [result.partial.buffer] : []
}

/**
 * After an unforeseen error, such as a trap, the core's memory cannot be trusted. Left uncaught,
 * the error ends this thread, which fails its tasks. The next task starts another.
 */
function crash(error: unknown): void {
  setImmediate(() => {
    throw error
  })
}
