import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { hasEnron, loadEnron } from '../../../../scripts/lib/enron.mjs'
import { Filter, verdictOf } from '../../../../ts/protocols/spam/filter/filter.js'
import { HeldOutTraining } from '../../../../ts/protocols/spam/filter/held-out.js'
import { type LabelledMail, train } from '../../../../ts/protocols/spam/filter/train.js'
import { failure } from '../../../support/errors.js'

const FEW = [
  { text: 'the meeting agenda', label: 'ham' },
  { text: 'the meeting lunch', label: 'ham' },
  { text: 'the cheap pills pills', label: 'spam' },
]
const VOCABULARY = ['aa', 'bb', 'cc', 'dd', 'ee', 'constructor']
const texts = fc.subarray(VOCABULARY, { minLength: 1 }).map((words) => words.join(' '))
const corpora = (labels: string[]) =>
  fc
    .tuple(...labels.map(() => fc.array(texts, { minLength: 1 })))
    .map((groups) =>
      groups.flatMap((group, at) => group.map((text) => ({ text, label: labels[at] }))),
    )

/** The textbook's product of probabilities. */
function likelihood(mails: LabelledMail[], label: string, text: string): number {
  const known = new Set(mails.flatMap((mail) => mail.text.split(' ')))
  const own = mails.filter((mail) => mail.label === label)
  const tokens = own.flatMap((mail) => mail.text.split(' '))
  return text
    .split(' ')
    .filter((word) => known.has(word))
    .map(
      (word) =>
        (tokens.filter((token) => token === word).length + 1) / (tokens.length + known.size),
    )
    .reduce((product, factor) => product * factor, own.length / mails.length)
}

describe('train', () => {
  it('gives the weights worked out on paper', () => {
    // Smoothed totals are 12 for ham and 9 for spam: cheap has 4 ln((2/9) / (1/12)) = 3.9.
    expect(train(FEW).toJSON()).toMatchObject({
      labels: ['ham', 'spam'],
      words: ['cheap', 'meeting', 'pills', 'agenda', 'lunch', 'the'],
      weights: [[4, -3, 4, -2, -2, 0]],
      biases: [-3],
    })
    expect(train(FEW).score('Cheap, CHEAP pills today')).toBe(5)
    expect(train(FEW).scores('')).toEqual({ ham: 0, spam: -3 })
    expect(train(FEW, { words: 2 }).words).toEqual(['cheap', 'meeting'])
  })

  it.each([[['spam', 'ham']], [['work', '__proto__', 'spam', 'urgent']]])(
    'is naive Bayes but for rounding, with %j',
    (labels) => {
      const property = fc.property(corpora(labels), texts, (mails, text) => {
        const scores = train(mails).scores(text)
        const rounding = (text.split(' ').length + 1) * (labels.length === 2 ? 0.5 : 1)
        for (const label of labels.slice(1)) {
          const odds = likelihood(mails, label, text) / likelihood(mails, labels[0], text)
          const error = scores[label] - scores[labels[0]] - 4 * Math.log(odds)
          expect(Math.abs(error)).toBeLessThanOrEqual(rounding)
        }
      })
      fc.assert(property, { seed: 1, numRuns: 100 })
    },
  )

  it('depends neither on order, nor on holding out, nor on saving', () => {
    const property = fc.property(corpora(['b', 'ham', 'a']), (mails) => {
      const saved = train(mails, { words: 4 }).toJSON()
      expect(train(mails.toReversed().values(), { words: 4 }).toJSON()).toEqual(saved)
      const training = new HeldOutTraining()
      for (const { text, label } of mails) training.add(text, label)
      expect(training.finish(4).filter.toJSON()).toEqual(saved)
      expect(Filter.fromJSON(JSON.parse(JSON.stringify(saved))).toJSON()).toEqual(saved)
    })
    fc.assert(property, { seed: 2, numRuns: 50 })
  })

  it.each([
    [[], {}, /no mails/],
    [FEW.slice(0, 2), {}, /all are labelled 'ham'/],
    [FEW.map(({ label }) => ({ text: '1', label })), {}, /no words/],
    [[...FEW, null], {}, /mails\[3\]\.text/],
    [[{ text: 'aa', label: 1 }], {}, /mails\[0\]\.label.*not a number/],
    [Array.from({ length: 17 }, (_, at) => ({ text: 'aa', label: `${at}` })), {}, /16 labels/],
    [Promise.resolve(FEW), {}, /await/],
    [FEW, { words: 50_001 }, /1 to 50000/],
    [FEW, { size: 5 }, /no option "size"/],
  ])('refuses bad input %#', (mails, options, message) => {
    expect(() => train(mails as never, options)).toThrow(failure('INVALID_ARGUMENT', message))
  })

  it.skipIf(!hasEnron)('reaches 95.5% of ham and 97.5% of spam on Enron 6', () => {
    const filter = train(loadEnron(1, 2, 3, 4, 5))
    const right = loadEnron(6).filter(
      ({ text, label }) => filter.score(text) > 0 === (label === 'spam'),
    )
    expect(filter.words).toHaveLength(10_000)
    expect(right.filter(({ label }) => label === 'ham').length / 1500).toBeGreaterThanOrEqual(0.955)
    expect(right.filter(({ label }) => label === 'spam').length / 4500).toBeGreaterThanOrEqual(
      0.975,
    )
  })
})

it('measures recall on mail that it has not seen', () => {
  // Each mail has a word of its own, so only a filter that saw it could label it.
  const training = new HeldOutTraining()
  for (let at = 0; at < 300; at++) {
    const word = `${at}`.replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)])
    for (let copy = 0; copy < 3; copy++) training.add(`x${word}`, at % 3 ? 'ham' : 'spam')
  }
  expect(training.finish(1000).labels).toMatchObject([
    { label: 'ham', mails: 600, recall: 1 },
    { label: 'spam', mails: 300, recall: 0 },
  ])
})

it.each([
  [['ham', 'spam'], [0], { score: 0, spam: false, label: 'ham' }],
  [['ham', 'spam'], [1], { score: 1, spam: true, label: 'spam' }],
  [['home', 'work'], [2], { score: 2, spam: false, label: 'work' }],
  [['a', 'b', 'spam'], [1, 5, 5], { score: 0, spam: false, label: 'b' }],
  [['a', 'b', 'spam'], [1, -5, 4], { score: 3, spam: true, scores: { a: 1, b: -5, spam: 4 } }],
  [['a', 'b', 'c'], [9, 2, 7], { score: 2, spam: false, label: 'a' }],
])('judges %j with %j', (labels, scores, verdict) => {
  expect(verdictOf(labels, scores)).toMatchObject(verdict)
})

it.each([
  [{ format: 'other' }, 'INVALID_ARGUMENT', /toJSON/],
  [{ version: 2 }, 'UNSUPPORTED_VERSION', /again/],
  [{ labels: ['spam', 'ham'] }, 'DAMAGED_DATA', /last label/],
  [{ labels: ['ham'] }, 'DAMAGED_DATA', /labels/],
  [{ words: ['aa', 'aa'] }, 'DAMAGED_DATA', /distinct words/],
  [{ weights: [[1]] }, 'DAMAGED_DATA', /each word/],
  [{ weights: [[1, 128]] }, 'DAMAGED_DATA', /each word/],
  [{ biases: [0.5] }, 'DAMAGED_DATA', /biases/],
] as const)('refuses a saved filter with %j', (change, code, message) => {
  const saved = { ...train(FEW, { words: 2 }).toJSON(), ...change }
  expect(() => Filter.fromJSON(saved)).toThrow(failure(code, message))
})
