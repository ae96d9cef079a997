// Measures every choice of dropped bits once, starting with the one on show.

export type Method = 'drum' | 'round'

export interface Choice {
  readonly method: Method
  readonly droppedBits: number
}

/** Beyond this, decryption is no better than a guess. */
export const MOST_DROPPED = 6
export const EXACT: Choice = { method: 'round', droppedBits: 0 }

const CHOICES = (['drum', 'round'] as const)
  .flatMap((method) =>
    Array.from({ length: MOST_DROPPED }, (_, at): Choice => ({ method, droppedBits: at + 1 })),
  )
  .concat(EXACT)

/** Both methods are exact when they drop nothing. */
const keyOf = ({ method, droppedBits }: Choice) => (droppedBits ? method + droppedBits : 'exact')

export class Sweep<T> {
  /** Why it stopped. The next `focus` tries again. */
  problem = ''
  readonly #measure: (choice: Choice) => Promise<T>
  readonly #onChange: () => void
  readonly #known = new Map<string, T>()
  #wanted: Choice | undefined
  #isRunning = false

  constructor(measure: (choice: Choice) => Promise<T>, onChange: () => void) {
    this.#measure = measure
    this.#onChange = onChange
  }

  get progress(): { done: number; target: number } {
    return { done: this.#known.size, target: CHOICES.length }
  }

  at(choice: Choice): T | undefined {
    return this.#known.get(keyOf(choice))
  }

  /** Undefined pauses it, after the measurement under way. */
  async focus(wanted: Choice | undefined): Promise<void> {
    this.#wanted = wanted
    if (this.#isRunning) return
    this.#isRunning = true
    this.problem = ''
    for (let next = this.#next(); next && !this.problem; next = this.#next()) {
      try {
        this.#known.set(keyOf(next), await this.#measure(next))
      } catch (error) {
        this.problem = (error as Error).message
      }
      this.#onChange()
    }
    this.#isRunning = false
  }

  #next(): Choice | undefined {
    const wanted = this.#wanted
    if (!wanted) return undefined
    const distance = ({ method, droppedBits }: Choice) =>
      Math.abs(droppedBits - wanted.droppedBits) + (method === wanted.method ? 0 : MOST_DROPPED)
    const nearest = CHOICES.toSorted((one, other) => distance(one) - distance(other))
    return [wanted, EXACT, ...nearest].find((choice) => !this.#known.has(keyOf(choice)))
  }
}
