import {
  checkInteger,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../../runtime/arguments.js'
import { fitModel, roundModel } from './bayes.js'
import { type Filter, MOST_WORDS } from './filter.js'
import { checkLabel } from './labels.js'
import { WordCounts } from './word-counts.js'
import { wordsOf } from './words.js'

export const DEFAULT_WORDS = 10_000

export interface LabelledMail {
  readonly text: string
  /** 'ham' or 'spam', or any of up to 16 names. */
  readonly label: string
}

export interface TrainOptions {
  /** The most words that the filter keeps, up to 50,000. The default is 10,000. */
  readonly words?: number
}

/** Trains a naive Bayes filter in the clear. The order of the mails makes no difference. */
export function train(mails: Iterable<LabelledMail>, options: TrainOptions = {}): Filter {
  checkOptions(options, ['words'], 'train')
  const size = checkInteger(options.words ?? DEFAULT_WORDS, 'words', 1, MOST_WORDS)
  if (typeof mails !== 'object' || typeof mails?.[Symbol.iterator] !== 'function') {
    throw invalidArgument(`train takes an array of { text, label }, not ${describeType(mails)}.`)
  }
  const counts = new WordCounts()
  let at = 0
  for (const mail of mails) {
    const name = `mails[${at++}]`
    if (typeof mail?.text !== 'string') {
      throw invalidArgument(`${name}.text must be a string, not ${describeType(mail?.text)}.`)
    }
    counts.add(wordsOf(mail.text), checkLabel(mail.label, `${name}.label`))
  }
  return roundModel(fitModel(counts, size))
}
