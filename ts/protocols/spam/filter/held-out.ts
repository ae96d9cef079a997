import { fitModel, roundModel } from './bayes.js'
import type { Filter } from './filter.js'
import { sortLabels } from './labels.js'
import { WordCounts } from './word-counts.js'
import { wordsOf } from './words.js'

const ONE_IN = 5

export interface LabelReport {
  readonly label: string
  readonly mails: number
  readonly heldOut: number
  /** The share of the held-out mails that got this label; null if there were too few to tell. */
  readonly recall: number | null
}

/** Trains on mails as they are read, and measures recall on a fifth of them first. */
export class HeldOutTraining {
  readonly #counts = new WordCounts()
  readonly #heldOut = new Map<string, string[]>()

  add(text: string, label: string): void {
    const words = wordsOf(text)
    const heldOut = this.#heldOut.get(label) ?? []
    this.#heldOut.set(label, heldOut)
    // Choosing by content keeps copies of a mail on one side, where they can't flatter the result.
    if (hash(words.join(' ')) % ONE_IN === 0) heldOut.push(text)
    else this.#counts.add(words, label)
  }

  /** The filter is the one that `train` gives for all the mails. Call it once. */
  finish(size: number): { filter: Filter; labels: LabelReport[] } {
    const counts = this.#counts
    const canTry = counts.labels.length === this.#heldOut.size && !counts.entries().next().done
    const trial = canTry ? roundModel(fitModel(counts, size)) : undefined
    const labels = sortLabels(this.#heldOut.keys()).map((label) => {
      const texts = this.#heldOut.get(label) ?? []
      const right = texts.filter((text) => trial?.classify(text).label === label).length
      for (const text of texts) counts.add(wordsOf(text), label)
      const recall = trial && texts.length > 0 ? right / texts.length : null
      return { label, mails: counts.mailsOf(label), heldOut: texts.length, recall }
    })
    return { filter: roundModel(fitModel(counts, size)), labels }
  }
}

/** FNV-1a over UTF-16 units. */
function hash(text: string): number {
  let state = 0x811c9dc5
  for (let at = 0; at < text.length; at++)
    state = Math.imul(state ^ text.charCodeAt(at), 0x01000193)
  return state >>> 0
}
