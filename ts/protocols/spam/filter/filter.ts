import { invalidArgument } from '../../../runtime/arguments.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { MOST_BIAS, MOST_WEIGHT, type Weights } from '../methods/method.js'
import { isLabel, MOST_LABELS, scoreCount } from './labels.js'
import { MOST_WORD_LENGTH, wordsOf } from './words.js'

export const MOST_WORDS = 50_000
const FORMAT = 'cipherloom-filter'
/** Covers the tokenizer too: with another one the words would mean something else. */
const VERSION = 1

export interface Verdict {
  /**
   * With two labels, above 0 is the second. With more, it is the lead of 'spam' over the best
   * other label or, where no label is 'spam', the winner's lead.
   */
  score: number
  /** Whether the label is 'spam'. */
  spam: boolean
  label: string
  /** One for each label, if there are more than two. */
  scores?: Record<string, number>
}

export interface FilterJson {
  readonly format: typeof FORMAT
  readonly version: typeof VERSION
  readonly labels: readonly string[]
  readonly words: readonly string[]
  /** One row for two labels, else a row for each label. */
  readonly weights: readonly (readonly number[])[]
  readonly biases: readonly number[]
}

type Tables = Omit<FilterJson, 'format' | 'version'>

/** What clear and decrypted scores mean. Of labels that tie, the first wins. */
export function verdictOf(labels: readonly string[], scores: readonly number[]): Verdict {
  if (scores.length !== scoreCount(labels)) {
    throw invalidArgument(`${labels.length} labels need ${scoreCount(labels)} scores.`)
  }
  if (labels.length === 2) {
    const label = labels[scores[0] > 0 ? 1 : 0]
    return { score: scores[0], spam: label === 'spam', label }
  }
  const label = labels[scores.indexOf(Math.max(...scores))]
  const subject = labels.indexOf(labels.includes('spam') ? 'spam' : label)
  return {
    score: scores[subject] - Math.max(...scores.filter((_, at) => at !== subject)),
    spam: label === 'spam',
    label,
    scores: Object.fromEntries(labels.map((name, at) => [name, scores[at]])),
  }
}

/** A trained filter: integer weights for words. `train` and `Filter.fromJSON` make one. */
export class Filter {
  readonly labels: readonly string[]
  /** The most telling first. */
  readonly words: readonly string[]
  readonly #weights: readonly Int32Array[]
  readonly #biases: readonly number[]
  readonly #places: ReadonlyMap<string, number>

  /** @internal */
  constructor(tables: Tables) {
    checkTables(tables)
    this.labels = Object.freeze([...tables.labels])
    this.words = Object.freeze([...tables.words])
    this.#weights = tables.weights.map((row) => Int32Array.from(row))
    this.#biases = tables.biases.map((bias) => bias | 0)
    this.#places = new Map(this.words.map((word, at) => [word, at]))
  }

  /** Takes what `toJSON` gave, after `JSON.parse`. */
  static fromJSON(json: unknown): Filter {
    const saved = json as FilterJson | null | undefined
    if (saved?.format !== FORMAT) {
      throw invalidArgument('Filter.fromJSON takes the object that filter.toJSON() gave.')
    }
    if (saved.version !== VERSION) {
      const message = 'This filter was saved in another format. Train it again with this release.'
      throw new CipherloomError('UNSUPPORTED_VERSION', message)
    }
    return new Filter(saved)
  }

  /** In the clear; above 0 is spam. */
  score(text: string): number {
    return this.classify(text).score
  }

  /** A score for each label; the highest wins. The first of two labels always has 0. */
  scores(text: string): Record<string, number> {
    const { score, scores } = this.classify(text)
    return scores ?? Object.fromEntries(this.labels.map((label, at) => [label, at ? score : 0]))
  }

  /** What the recipient of this text would be told. */
  classify(text: string): Verdict {
    const sums = [...this.#biases]
    for (const word of wordsOf(text)) {
      const place = this.#places.get(word)
      if (place === undefined) continue
      for (let row = 0; row < sums.length; row++) sums[row] += this.#weights[row][place]
    }
    return verdictOf(this.labels, sums)
  }

  /** @internal */
  get weights(): Weights {
    const weights = this.#weights.map((row) => row.slice())
    return { words: this.words, weights, biases: [...this.#biases] }
  }

  toJSON(): FilterJson {
    return {
      format: FORMAT,
      version: VERSION,
      labels: this.labels,
      words: this.words,
      weights: this.#weights.map((row) => [...row]),
      biases: [...this.#biases],
    }
  }
}

function checkTables({ labels, words, weights, biases }: Tables): void {
  const demand = (holds: boolean, need: string): void => {
    if (holds) return
    const message = `This filter is damaged: it needs ${need}. Train it again.`
    throw new CipherloomError('DAMAGED_DATA', message)
  }
  const isWord = (word: unknown): boolean =>
    typeof word === 'string' && word.length > 0 && word.length <= 2 * MOST_WORD_LENGTH
  const isWithin = (most: number) => (value: unknown) =>
    Number.isInteger(value) && Math.abs(value as number) <= most
  const isDistinct = (list: readonly string[]): boolean => new Set(list).size === list.length

  demand(
    isList(labels, 2, MOST_LABELS, isLabel) && isDistinct(labels),
    `2 to ${MOST_LABELS} distinct labels`,
  )
  demand(!labels.slice(0, -1).includes('spam'), "'spam' to be the last label")
  demand(
    isList(words, 1, MOST_WORDS, isWord) && isDistinct(words),
    `1 to ${MOST_WORDS} distinct words`,
  )
  const rows = scoreCount(labels)
  const isRow = (row: unknown) => isList(row, words.length, words.length, isWithin(MOST_WEIGHT))
  demand(isList(weights, rows, rows, isRow), `an integer within ±${MOST_WEIGHT} for each word`)
  demand(isList(biases, rows, rows, isWithin(MOST_BIAS)), `integer biases within ±${MOST_BIAS}`)
}

function isList(list: unknown, least: number, most: number, fits: (item: unknown) => boolean) {
  // Spreading turns holes, which `every` would skip, into undefined.
  return Array.isArray(list) && list.length >= least && list.length <= most && [...list].every(fits)
}
