// Recall of the spam filter in the clear, and the plots of docs/filters.md.
import { mkdirSync, writeFileSync } from 'node:fs'
import { fitModel, roundModel, SCALE } from '../../../dist/protocols/spam/filter/bayes.js'
import { DEFAULT_WORDS, train } from '../../../dist/protocols/spam/filter/train.js'
import { WordCounts } from '../../../dist/protocols/spam/filter/word-counts.js'
import { wordsOf } from '../../../dist/protocols/spam/filter/words.js'
import { loadEnron } from '../../lib/enron.mjs'
import { needEnron } from '../data.mjs'
import { percent, printTable, short } from '../report.mjs'
import { time } from '../timing.mjs'
import { plotRecall } from './recall-plot.mjs'

/** @typedef {{ words: string[], label: string }} Mail */
/** @typedef {{ words: readonly string[], weights: readonly ArrayLike<number>[], biases: readonly number[] }} Model */
/** @typedef {{ label: string, score: number }[]} Scored */

const IMAGES = new URL('../../../docs/images/', import.meta.url)
const SIZES = [100, 300, 1000, 3000, 5000, 10_000, 20_000, 30_000]
const SCALES = [1, 2, 4, 8]
const THRESHOLDS = [0.01, ...Array.from({ length: 19 }, (_, at) => (at + 1) / 20), 0.99]

export async function benchmarkFilter() {
  needEnron()
  const texts = [1, 2, 3, 4, 5, 6].map((set) => loadEnron(set))
  const sets = texts.map((set) => set.map(({ text, label }) => ({ words: wordsOf(text), label })))
  const [training, test] = [sets.slice(0, 5), sets[5]]
  compareScales(training)

  const counts = countWords(training.flat())
  const bySize = SIZES.map((size) => {
    const model = fitModel(counts, size)
    const [real, integer] = [model, roundModel(model).toJSON()].map((one) => scoreAll(one, test))
    return { size, kept: model.words.length, real, integer }
  })
  printTable(
    'Trained on Enron 1-5, tested on Enron 6:',
    bySize.map(({ kept, real, integer }) => ({
      Words: kept,
      'Ham, float': percent(recalls(real).ham),
      'Spam, float': percent(recalls(real).spam),
      'Ham, integer': percent(recalls(integer).ham),
      'Spam, integer': percent(recalls(integer).spam),
    })),
  )
  const mails = texts.slice(0, 5).flat()
  console.log(
    `\nTraining on ${mails.length} mails takes ${short(time(() => train(mails)) / 1e3)} s.`,
  )
  writePlots(bySize)
}

/** @param {{ size: number, kept: number, real: Scored, integer: Scored }[]} bySize */
function writePlots(bySize) {
  const sizePoints = bySize.flatMap(({ kept, real, integer }) => [
    { panel: 'Float weights', x: kept, ...recalls(real) },
    { panel: 'Integer weights', x: kept, ...recalls(integer) },
  ])
  const thresholdPoints = bySize
    .filter(({ size }) => size === 10_000 || size === 30_000)
    .flatMap(({ kept, integer }) =>
      THRESHOLDS.map((x) => ({
        panel: `${kept.toLocaleString('en')} words`,
        x,
        ...recalls(integer, SCALE * Math.log(x / (1 - x))),
      })),
    )
  const plots = {
    'recall-by-size.svg': plotRecall('Recall on Enron 6 by filter size', sizePoints, {
      type: 'log',
      label: 'Words in the filter',
      ticks: [100, 300, 1000, 3000, 10_000, 30_000],
      tickFormat: (size) => (size < 1000 ? String(size) : `${size / 1000}k`),
    }),
    'recall-by-threshold.svg': plotRecall('Recall on Enron 6 by threshold', thresholdPoints, {
      domain: [0, 1],
      label: 'Probability above which a mail is spam (integer weights)',
      ticks: 5,
    }),
  }
  mkdirSync(IMAGES, { recursive: true })
  for (const [name, svg] of Object.entries(plots)) writeFileSync(new URL(name, IMAGES), svg)
}

/**
 * What rounding costs, seen without the test set.
 * @param {Mail[][]} sets
 */
function compareScales(sets) {
  const folds = sets.map((left) => ({
    left,
    model: fitModel(countWords(sets.filter((set) => set !== left).flat()), DEFAULT_WORDS),
  }))
  const exact = folds.flatMap(({ left, model }) => scoreAll(model, left))
  const rows = [undefined, ...SCALES].map((scale) => {
    const scored = scale
      ? folds.flatMap(({ left, model }) => scoreAll(roundModel(model, scale).toJSON(), left))
      : exact
    const { ham, spam } = recalls(scored)
    return {
      Scale: scale ?? 'float',
      'Ham recall': percent(ham),
      'Spam recall': percent(spam),
      'Verdicts changed': scored.filter(({ score }, at) => score > 0 !== exact[at].score > 0)
        .length,
    }
  })
  printTable('Each of Enron 1-5, trained on the other four:', rows)
}

/** @param {Mail[]} mails */
function countWords(mails) {
  const counts = new WordCounts()
  for (const { words, label } of mails) counts.add(words, label)
  return counts
}

/**
 * @param {Model} model
 * @param {Mail[]} mails
 * @returns {Scored}
 */
function scoreAll({ words, weights, biases }, mails) {
  const weightOf = new Map(words.map((word, at) => [word, weights[0][at]]))
  return mails.map((mail) => ({
    label: mail.label,
    score: mail.words.reduce((sum, word) => sum + (weightOf.get(word) ?? 0), biases[0]),
  }))
}

/** @param {Scored} scored */
function recalls(scored, threshold = 0) {
  const [ham, spam] = ['ham', 'spam'].map((wanted) => {
    const mails = scored.filter(({ label }) => label === wanted)
    return (
      mails.filter(({ score }) => score > threshold === (wanted === 'spam')).length / mails.length
    )
  })
  return { ham, spam }
}
