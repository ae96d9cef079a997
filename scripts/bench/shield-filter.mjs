// SHIELD's filter on Enron: what its limits leave, and what a short and the longest mail cost.
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { wordsOf } from '../../dist/protocols/spam/filter/words.js'
import { hasEnron, loadEnron } from '../lib/enron.mjs'
import { median, percent, printTable, short, size, time } from './report.mjs'
import { unitOperation } from './seal.mjs'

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

/** @param {{ isTimed?: boolean }} [options] without times, it takes seconds and not minutes */
export async function benchmarkShieldFilter({ isTimed: timesAny = true } = {}) {
  if (!hasEnron) return console.log("\nSkipping SHIELD's filter: set CIPHERLOOM_TEST_DATA.")
  const training = loadEnron(1, 2, 3, 4, 5)
  const mails = loadEnron(6).map((mail) => ({ ...mail, words: wordsOf(mail.text) }))
  const [limits, costs] = /** @type {Record<string, string | number>[][]} */ ([[], []])
  for (const { words, isTimed, ...options } of SETTINGS) {
    const filter = spam.train(training, { words })
    const inbox = await spam.compile(filter, { method: 'gsw', ...options })
    const { mailWords = 0, falseMatchRate = 0 } = inbox.plan
    const name = {
      Filter: `${words} words, ${options.encryptFilter ? 'encrypted' : 'clear'}`,
      'Hash bits': options.hashBits,
    }
    /** @param {string} label */
    const recall = (label) => {
      const own = mails.filter((mail) => mail.label === label)
      return own.filter(({ text }) => filter.classify(text).label === label).length / own.length
    }
    const fitting = mails.filter((mail) => mail.words.length <= mailWords)
    limits.push({
      ...name,
      'Longest mail': mailWords,
      'Mails that fit': percent(fitting.length / mails.length),
      'False matches': falseMatchRate.toExponential(1),
      'Ham recall': percent(recall('ham')),
      'Spam recall': percent(recall('spam')),
    })
    if (!isTimed || !timesAny) continue
    const byLength = fitting.toSorted((x, y) => y.words.length - x.words.length)
    const shortMail = byLength.find((mail) => mail.words.length <= SHORT_MAIL_WORDS)
    for (const mail of [shortMail ?? byLength[0], byLength[0]]) {
      costs.push({
        ...name,
        'Mail words': mail.words.length,
        ...(await measure(inbox, filter, mail.text)),
      })
    }
  }
  printTable("SHIELD's filter, trained on Enron 1-5, on all of Enron 6:", limits)
  if (costs.length > 0) printTable("One mail of Enron 6 through SHIELD's filter:", costs)
}

/**
 * @param {spam.MailService} inbox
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
    serverMs += Number(response.headers.get('server-timing')?.split('dur=')[1] ?? 0)
    return response
  }
  const recipient = await spam.createRecipient(url, inbox.plan.encryptFilter ? { filter } : {})
  const { wordBytes } = await spam.send(url, recipient.address, text, { fetch: timing })
  const started = performance.now()
  const [{ score }] = await recipient.receive()
  const openMs = performance.now() - started
  await server.close()
  const unit = unitOperation()
  return {
    Exact: score === filter.score(text) ? 'yes' : 'NO',
    'Server (s)': short(serverMs / 1000),
    'Server (R)': short(serverMs / median(Array.from({ length: 9 }, () => time(unit)))),
    'Recipient (ms)': short(openMs),
    Up: size(wordBytes),
    Down: size(inbox.plan.downloadBytes),
  }
}
