import type { MessagePort } from 'node:worker_threads'
import { Thread } from '../compute/thread.js'
import type { Settings } from '../options.js'
import type { ThreadStarter } from '../thread-files.js'

/** WebAssembly memory never shrinks, so a thread that has had no link for this long is stopped. */
const REST_MS = 10_000

interface Place {
  readonly thread: Thread
  links: number
  rest?: NodeJS.Timeout
}

/**
 * The threads of interactive services. They are apart from those that answer requests, because a
 * run lasts many seconds and its state cannot move.
 */
export class LinkThreads {
  readonly #places: readonly Place[]
  readonly #onError: Settings['onError']

  constructor({ serviceFiles, workers, limits, onError }: Settings, start: ThreadStarter) {
    const data = { serviceFiles, cachedKeyBytes: limits.cachedKeyBytes }
    this.#places = Array.from({ length: workers }, () => ({
      thread: new Thread({ start, data, onError }),
      links: 0,
    }))
    this.#onError = onError
  }

  /** Rejects with what ended the conversation, once the worker has let go of its state. */
  async converse(service: string, port: MessagePort): Promise<void> {
    const place = this.#places.reduce((best, each) => (each.links < best.links ? each : best))
    clearTimeout(place.rest)
    place.links++
    try {
      await place.thread.run({ kind: 'converse', service, port })
    } finally {
      if (--place.links === 0) {
        place.rest = setTimeout(() => place.thread.stop().catch(this.#onError), REST_MS).unref()
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#places.map(({ thread }) => thread.end()))
    for (const { rest } of this.#places) clearTimeout(rest)
  }
}
