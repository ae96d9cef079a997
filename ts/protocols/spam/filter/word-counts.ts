import { invalidArgument } from '../../../runtime/arguments.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { MOST_LABELS, sortLabels } from './labels.js'

/** Half of what a Map can hold in V8. */
const MOST_DISTINCT_WORDS = 2 ** 23

/** How many mails of each label hold each word: all that training keeps of them. */
export class WordCounts {
  readonly #places = new Map<string, number>()
  readonly #tallies = new Map<string, { mails: number; holding: Uint32Array }>()

  get labels(): string[] {
    return sortLabels(this.#tallies.keys())
  }

  /** `words` are one mail's, each once. */
  add(words: readonly string[], label: string): void {
    const tally = this.#tallyOf(label)
    tally.mails++
    for (const word of words) {
      const place = this.#places.get(word) ?? this.#admit(word)
      if (place >= tally.holding.length) {
        const larger = new Uint32Array(2 * place + 1)
        larger.set(tally.holding)
        tally.holding = larger
      }
      tally.holding[place]++
    }
  }

  mailsOf(label: string): number {
    return this.#tallies.get(label)?.mails ?? 0
  }

  /** Each word, with the number of mails that hold it for each of `labels`. */
  *entries(): Generator<[word: string, holding: number[]]> {
    const columns = this.labels.map((label) => this.#tallyOf(label).holding)
    for (const [word, place] of this.#places) {
      yield [word, columns.map((column) => column[place] ?? 0)]
    }
  }

  #tallyOf(label: string) {
    const known = this.#tallies.get(label)
    if (known) return known
    if (this.#tallies.size === MOST_LABELS) {
      throw invalidArgument(`A filter has at most ${MOST_LABELS} labels. Merge some.`)
    }
    const tally = { mails: 0, holding: new Uint32Array() }
    this.#tallies.set(label, tally)
    return tally
  }

  #admit(word: string): number {
    const place = this.#places.size
    if (place === MOST_DISTINCT_WORDS) {
      const message = `The mails hold more than ${MOST_DISTINCT_WORDS} distinct words. Train on fewer.`
      throw new CipherloomError('LIMIT_EXCEEDED', message)
    }
    this.#places.set(word, place)
    return place
  }
}
