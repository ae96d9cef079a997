import * as spam from 'cipherloom/spam'
import { Random } from '../../support/random.js'

/** Letters only, so that the tokenizer keeps it whole. */
export const wordAt = (at: number) =>
  `w${[...String(at)].map((digit) => 'abcdefghij'[Number(digit)]).join('')}`

/** A filter with these weights, and its scores by plain addition. */
export function filterOf(weights: number[][], biases: number[], labels = ['ham', 'spam']) {
  const words = weights[0].map((_, at) => wordAt(at))
  const filter = spam.Filter.fromJSON({
    format: 'cipherloom-filter',
    version: 1,
    labels,
    words,
    weights,
    biases,
  })
  const scoresOf = (places: number[]) =>
    weights.map((row, at) =>
      [...new Set(places)].reduce((sum, place) => sum + row[place], biases[at]),
    )
  return { filter, scoresOf }
}

export const randomFilter = (count: number, seed = 1) =>
  filterOf([new Random(seed).ints(count, -127, 127)], [-5])
export const textOf = (places: number[]) => places.map(wordAt).join(' ')

export const SMALL = [
  { label: 'spam', text: 'win cheap pills now 免费中奖 выигрыш' },
  { label: 'spam', text: 'cheap pills, win big 免费中奖 выигрыш' },
  { label: 'ham', text: 'agenda for the meeting 会议记录 встреча' },
  { label: 'ham', text: 'meeting notes and agenda 会议记录 встреча' },
]
