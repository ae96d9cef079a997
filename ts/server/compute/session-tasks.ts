import type { MessagePort } from 'node:worker_threads'
import { computedTooLong, ownerGone } from '../refusals.js'
import type { Owner } from '../storage/owner.js'
import type { Store } from '../storage/store.js'
import type { Answer, Job, Results, Task, Unanswered } from './tasks.js'
import { type Helper, withTeam } from './team-port.js'
import type { Thread } from './thread.js'

type Bytes = Uint8Array<ArrayBuffer>

/** Gives a thread the tasks of an owner's session, with the stored keys if it lacks them, and times it. */
export class SessionTasks {
  readonly #store: Store
  readonly #computeMs: number

  constructor(store: Store, computeMs: number) {
    this.#store = store
    this.#computeMs = computeMs
  }

  /** The thread takes over the keys' buffer. */
  async open(thread: Thread, owner: Owner, keys: Bytes): Promise<void> {
    await this.#inTime(thread, { kind: 'open', owner, keys }, [keys])
  }

  /** Opens a session ahead of need. Whatever goes wrong shows again when the thread is used. */
  async prepare(thread: Thread, owner: Owner): Promise<void> {
    try {
      const keys = await this.#store.registration(owner)
      if (keys) await this.open(thread, owner, keys)
    } catch {}
  }

  respond(
    thread: Thread,
    { owner, request }: Job,
    recruit?: (wanted: number, workMs: number, hadKeys: boolean) => Helper[],
  ): Promise<Answer> {
    return this.#withKeys<Answer>(owner, request, (request, keys) => {
      const run = (port?: MessagePort) =>
        this.#inTime(thread, { kind: 'respond', owner, request, keys, port }, [request, keys])
      return recruit ? withTeam((...need) => recruit(...need, !keys), run) : run()
    })
  }

  /** `settled` waits for the shares that it has been given. */
  helperOn(
    thread: Thread,
    owner: Owner,
    ready?: Promise<void>,
  ): { helper: Helper; settled(): Promise<unknown> } {
    let latest: Promise<unknown> = Promise.resolve(ready)
    const helper: Helper = async (share) => {
      const running = latest.then(() =>
        this.#withKeys<{ partial: Bytes }>(owner, share.bytes, (bytes, keys) => {
          const task = { kind: 'assist', owner, share: { ...share, bytes }, keys } as const
          return this.#inTime(thread, task, [bytes, keys])
        }),
      )
      latest = running.catch(() => {})
      return (await running).partial
    }
    return { helper, settled: () => latest }
  }

  async #withKeys<Result extends object>(
    owner: Owner,
    bytes: Bytes,
    attempt: (bytes: Bytes, keys?: Bytes) => Promise<Result | Unanswered>,
  ): Promise<Result> {
    let result = await attempt(bytes)
    while ('unanswered' in result) {
      const keys = (await this.#store.registration(owner)) ?? ownerGone(owner)
      result = await attempt(result.unanswered, keys)
    }
    return result
  }

  async #inTime<T extends Task>(
    thread: Thread,
    task: T,
    moved: (Bytes | undefined)[],
  ): Promise<Results[T['kind']]> {
    let stopping: Promise<void> | undefined
    const timer = setTimeout(() => {
      stopping = thread.stop()
    }, this.#computeMs)
    try {
      return await thread.run(task, moved)
    } catch (error) {
      throw stopping ? computedTooLong(this.#computeMs) : error
    } finally {
      clearTimeout(timer)
      await stopping
    }
  }
}
