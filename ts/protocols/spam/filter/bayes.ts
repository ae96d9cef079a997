// Multinomial naive Bayes with Boolean attributes (Metsis, Androutsopoulos and Paliouras, 2006).
import { invalidArgument } from '../../../runtime/arguments.js'
import { MOST_BIAS, MOST_WEIGHT } from '../methods/method.js'
import { Filter } from './filter.js'
import type { WordCounts } from './word-counts.js'

/** Integer units in one unit of natural-log odds. docs/filters.md says how it was chosen. */
export const SCALE = 4

/** A filter before rounding, in natural-log odds. */
export interface RealModel {
  readonly labels: string[]
  readonly words: string[]
  readonly weights: number[][]
  readonly biases: number[]
}

/** Estimates, with add-one smoothing, on the `size` most telling words. */
export function fitModel(counts: WordCounts, size: number): RealModel {
  const { labels } = counts
  if (labels.length < 2) {
    const given = labels.length === 0 ? 'there are no mails' : `all are labelled '${labels[0]}'`
    throw invalidArgument(
      `Training needs mails of two labels, such as 'ham' and 'spam', but ${given}.`,
    )
  }
  const mails = labels.map((label) => counts.mailsOf(label))
  const chosen = selectWords(counts, mails, size)
  if (chosen.length === 0) {
    throw invalidArgument('These mails have no words to learn from. Train on mails with more text.')
  }
  const totals = labels.map((_, at) => sum(chosen.map(({ holding }) => holding[at] + 1)))
  const columns = chosen.map(({ holding }) =>
    contrast(holding.map((count, at) => Math.log((count + 1) / totals[at]))),
  )
  const biases = contrast(mails.map(Math.log))
  return {
    labels,
    words: chosen.map(({ word }) => word),
    weights: biases.map((_, row) => columns.map((column) => column[row])),
    biases,
  }
}

export function roundModel({ labels, words, weights, biases }: RealModel, scale = SCALE): Filter {
  const round = (most: number) => (value: number) =>
    Math.max(-most, Math.min(most, Math.round(scale * value)))
  return new Filter({
    labels,
    words,
    weights: weights.map((row) => row.map(round(MOST_WEIGHT))),
    biases: biases.map(round(MOST_BIAS)),
  })
}

/** Only differences between labels decide, so the smallest numbers with those differences do. */
function contrast(logs: number[]): number[] {
  if (logs.length === 2) return [logs[1] - logs[0]]
  const middle = (Math.min(...logs) + Math.max(...logs)) / 2
  return logs.map((log) => log - middle)
}

function selectWords(counts: WordCounts, mails: number[], size: number) {
  // Rare words are noise among thousands of mails, and all there is among a handful.
  const leastMails = Math.min(5, Math.ceil(sum(mails) / 1000))
  const candidates = []
  for (const [word, holding] of counts.entries()) {
    if (sum(holding) < leastMails) continue
    const lacking = holding.map((count, at) => mails[at] - count)
    candidates.push({ word, holding, doubt: entropy(holding) + entropy(lacking) })
  }
  // The word that leaves the least doubt about the label has the most mutual information with it.
  return candidates.sort((a, b) => a.doubt - b.doubt || (a.word < b.word ? -1 : 1)).slice(0, size)
}

/** Of the labels in a group of mails, times the group's size. */
function entropy(group: number[]): number {
  const size = sum(group)
  return sum(group.map((count) => count && count * Math.log(size / count)))
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}
