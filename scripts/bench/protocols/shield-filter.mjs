// SHIELD's filter on Enron: what its limits leave, and what a short and the longest mail cost.
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { wordsOf } from '../../../dist/protocols/spam/filter/words.js'
import { loadEnron } from '../../lib/enron.mjs'
import { needEnron } from '../data.mjs'
import { median, percent, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { serverMsOf, timed } from '../timing.mjs'

const SETTINGS = [
  { words: 64, hashBits: 32, encryptFilter: false, isTimed: true },
  { words: 256, hashBits: 32, encryptFilter: false },
  { words: 256, hashBits: 24, encryptFilter: false },
  { words: 1000, hashBits: 32, encryptFilter: false },
  { words: 1000, hashBits: 24, encryptFilter: false, isTimed: true },
  { words: 16, hashBits: 32, encryptFilter: true, isTimed: true },
  { words: 32, hashBits: 32, encryptFilter: true },
  { words: 64, hashBits: 32, encryptFilter: true, isTimed: true },
]
const SHORT_MAIL_WORDS = 8

/** @typedef {import('../settings.mjs').Settings} Settings */

/** @param {Settings} settings */
export const benchmarkShield = (settings) => timeMails(settings, SHORT_MAIL_WORDS)

/** @param {Settings} settings */
export const benchmarkShieldLongest = (settings) => timeMails(settings, Number.POSITIVE_INFINITY)

export async function benchmarkShieldLimits() {
  const rows = []
  for await (const { name, filter, inbox, mails, fitting } of compileEach(SETTINGS)) {
    /** @param {string} label */
    const recall = (label) => {
      const own = mails.filter((mail) => mail.label === label)
      return own.filter(({ text }) => filter.classify(text).label === label).length / own.length
    }
    rows.push({
      ...name,
      'Longest mail': inbox.plan.mailWords ?? 0,
      'Mails that fit': percent(fitting.length / mails.length),
      'False matches': (inbox.plan.falseMatchRate ?? 0).toExponential(1),
      'Ham recall': percent(recall('ham')),
      'Spam recall': percent(recall('spam')),
    })
  }
  printTable("SHIELD's filter, trained on Enron 1-5, on all of Enron 6:", rows)
}

/**
 * The longest mail that fits each filter and has at most so many words.
 * @type {(settings: Settings, mostWords: number) => Promise<void>}
 */
async function timeMails({ isQuick }, mostWords) {
  const chosen = SETTINGS.filter(({ isTimed }) => isTimed)
  const rows = []
  for await (const { name, filter, inbox, fitting } of compileEach(
    isQuick ? [chosen[0]] : chosen,
  )) {
    const [mail] = fitting
      .filter(({ words }) => words.length <= mostWords)
      .toSorted((x, y) => y.words.length - x.words.length)
    const cost = await measure(inbox, filter, mail.text)
    rows.push({ ...name, 'Mail words': mail.words.length, ...cost })
  }
  printTable('', rows)
}

/** @param {typeof SETTINGS} settings */
async function* compileEach(settings) {
  needEnron()
  const training = loadEnron(1, 2, 3, 4, 5)
  const mails = loadEnron(6).map((mail) => ({ ...mail, words: wordsOf(mail.text) }))
  for (const { words, hashBits, encryptFilter } of settings) {
    const filter = spam.train(training, { words })
    const inbox = await spam.compile(filter, { method: 'gsw', hashBits, encryptFilter })
    const name = {
      Filter: `${words} words, ${encryptFilter ? 'encrypted' : 'clear'}`,
      'Hash bits': hashBits,
    }
    const fitting = mails.filter((mail) => mail.words.length <= (inbox.plan.mailWords ?? 0))
    yield { name, filter, inbox, mails, fitting }
  }
}

/**
 * @param {spam.SpamService} inbox
 * @param {spam.Filter} filter
 * @param {string} text
 */
async function measure(inbox, filter, text) {
  const server = await createServer({ services: { inbox }, workers: 1 })
  const url = `${await server.listen(0)}/inbox`
  let serverMs = 0
  /** @type {typeof fetch} */
  const timing = async (address, init) => {
    const response = await fetch(address, init)
    serverMs += serverMsOf(response)
    return response
  }
  const recipient = await spam.createRecipient(url, inbox.plan.encryptFilter ? { filter } : {})
  const { wordBytes } = await spam.send(url, recipient.address, text, { fetch: timing })
  const [[{ score }], openMs] = await timed(() => recipient.receive())
  await server.close()
  if (score !== filter.score(text)) throw new Error('A score differs from the clear one')
  return {
    'Server (s)': short(serverMs / 1000),
    'Server (R)': short(serverMs / median(sampleUnit(9))),
    'Recipient (ms)': short(openMs),
    Up: size(wordBytes),
    Down: size(inbox.plan.downloadBytes),
  }
}
