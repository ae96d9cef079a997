// A list of steps, each with what the browser got beside what the server saw.
import { byId, element } from '../shared/dom.js'
import { type Call, RemoteWorker } from '../shared/remote-worker.js'
import { type Exchange, onExchange } from '../shared/wire.js'
import { type Query, queryOf, serverSide } from './server-view.js'
import type { Tasks } from './worker.js'

const MOST_STEPS = 8

/** One demo's worker, and the record of its requests. Steps must not overlap. */
export class Journal {
  readonly #list: HTMLElement
  readonly #service: string
  readonly #worker: RemoteWorker<Tasks>
  #exchanges: Exchange[] = []
  /** Of the steps on show, newest first. */
  #queries: Query[] = []
  #steps = 0

  /** `onEnd` runs when the worker, and so its keys, are lost. */
  constructor(id: string, service: string, onEnd: () => void) {
    this.#list = byId(id)
    this.#service = service
    this.#worker = new RemoteWorker(
      () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }),
      { onMessage: onExchange((exchange) => this.#exchanges.push(exchange)), onEnd },
    )
  }

  call<T>(send: Call<Tasks, T>): Promise<T> {
    return this.#worker.call(send)
  }

  /** `work` gives what to show on the browser's side. Its requests are shown even if it throws. */
  async record(title: (Node | string)[], work: () => Promise<Node[]>): Promise<void> {
    this.#exchanges = []
    let outcome: Node[] = [element('p', { className: 'alert' }, 'This step failed.')]
    try {
      outcome = await work()
    } finally {
      if (this.#exchanges.length > 0) this.#show(title, outcome)
      this.#exchanges = []
    }
  }

  #show(title: (Node | string)[], outcome: Node[]): void {
    const step = ++this.#steps
    const query = queryOf(step, this.#exchanges)
    const browser = element(
      'div',
      {},
      element('p', { className: 'place' }, `${step} · In your browser`),
      element('h3', {}, ...title),
      ...outcome,
    )
    const server = element(
      'div',
      { className: 'remote' },
      element('p', { className: 'place' }, `${step} · On the server`),
      ...serverSide(this.#service, this.#exchanges, query, this.#queries),
    )
    this.#list.prepend(element('article', { className: 'step' }, browser, server))
    this.#list.children[MOST_STEPS]?.remove()
    if (query) this.#queries.unshift(query)
    this.#queries = this.#queries.filter((earlier) => earlier.step > step + 1 - MOST_STEPS)
  }
}

/** A visitor's words within a title. */
export const quoted = (text: string): HTMLElement => element('q', { dir: 'auto' }, text)

export const note = (text: string): HTMLElement => element('p', { className: 'note' }, text)
