// Chooses the signals to record. A design can have tens of thousands, so they are searched for.

import { byId, element } from '../../shared/dom.js'
import { formatCount } from '../../shared/format.js'

const MOST_MATCHES = 12
const MOST_SIGNALS = 32

export class SignalPicker {
  readonly #search = byId<HTMLInputElement>('search')
  readonly #onAdd: () => void
  #all: readonly string[] = []
  #recorded: readonly string[] = []
  #chosen: readonly string[] | undefined

  constructor(onAdd: () => void) {
    this.#onAdd = onAdd
    this.#search.addEventListener('input', () => this.#list())
    this.#search.addEventListener('keydown', ({ key }) => {
      if (key === 'Enter') byId('matches').querySelector('button')?.click()
    })
  }

  /** Undefined stands for the ports, which are known only after a run. */
  get chosen(): readonly string[] | undefined {
    return this.#chosen?.length ? this.#chosen : undefined
  }

  restart(chosen: readonly string[] | undefined): void {
    this.#chosen = chosen
    this.#all = this.#recorded = []
    this.#search.value = ''
  }

  show(all: readonly string[], recorded: readonly string[]): void {
    this.#all = all
    this.#chosen = this.#recorded = recorded
    this.#list()
  }

  remove(name: string): void {
    this.#chosen = this.#chosen?.filter((each) => each !== name)
    this.#recorded = this.#recorded.filter((each) => each !== name)
    this.#list()
  }

  /** After a failed or cancelled run, the signals that it was to add are offered again. */
  giveUp(): void {
    if (this.#all.length > 0) this.show(this.#all, this.#recorded)
  }

  #add(name: string): void {
    this.#chosen = [...(this.#chosen ?? []), name]
    this.#search.focus()
    this.#list()
    this.#onAdd()
  }

  #list(): void {
    const chosen = new Set(this.#chosen)
    const words = this.#search.value.toLowerCase().split(/\s+/)
    const isFull = chosen.size >= MOST_SIGNALS
    // Short names lie near the top of the hierarchy, and an exact match is the shortest.
    const matches = this.#all
      .filter(
        (name) => !chosen.has(name) && words.every((word) => name.toLowerCase().includes(word)),
      )
      .sort((one, other) => one.length - other.length)
    const shown = isFull ? [] : matches.slice(0, MOST_MATCHES)
    byId('matches').replaceChildren(
      ...shown.map((name) =>
        element('button', { type: 'button', onclick: () => this.#add(name) }, name),
      ),
    )
    const waiting = [...chosen].filter((name) => !this.#recorded.includes(name))
    let note = `Showing ${shown.length} of ${formatCount(matches.length)}. Adding one runs the design again.`
    if (matches.length === 0) note = 'No other signal matches.'
    if (isFull) note = `At most ${MOST_SIGNALS} signals are recorded. Remove one to add another.`
    if (waiting.length > 0) note = `Running again to record ${waiting.join(', ')}…`
    byId('match-count').textContent = note
  }
}
