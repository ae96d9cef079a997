// Sends Enron 6 through a server, and compares each decrypted score with the clear one.
import { createServer } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { loadEnron } from '../../lib/enron.mjs'
import { needEnron } from '../data.mjs'
import { median, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { serverMsOf, timed } from '../timing.mjs'

const MAILS_AT_A_TIME = 100
const TIMED_MAILS = 500

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkMail(settings) {
  const { filter, texts } = load(settings.isQuick ? 50 : 10_000)
  const rows = [
    await measure(filter, { method: 'lattice' }, texts.slice(0, settings.count(TIMED_MAILS))),
    // A reply takes a decryption for each word of the filter.
    await measure(filter, { method: 'paillier', keyBits: 2048 }, texts.slice(0, 1)),
  ]
  printTable('', rows)
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkEnron(settings) {
  const { filter, texts } = load(10_000)
  const sent = texts.slice(0, settings.count(texts.length))
  await measure(filter, { method: 'lattice' }, sent)
  console.log(`\nWith the lattice method, all ${sent.length} scores equal the clear ones.`)
}

/** @param {number} words */
function load(words) {
  needEnron()
  const filter = spam.train(loadEnron(1, 2, 3, 4, 5), { words })
  return { filter, texts: loadEnron(6).map(({ text }) => text) }
}

/**
 * @param {spam.Filter} filter
 * @param {spam.CompileOptions} options
 * @param {readonly string[]} texts
 */
async function measure(filter, options, texts) {
  const inbox = await spam.compile(filter, options)
  const server = await createServer({ services: { inbox }, workers: 1 })
  const url = `${await server.listen(0)}/inbox`
  const [serverMs, unitMs, openMs] = /** @type {number[][]} */ ([[], [], []])
  /** @type {typeof fetch} */
  const timing = async (address, init) => {
    const response = await fetch(address, init)
    const ms = serverMsOf(response)
    if (ms > 0) serverMs.push(ms)
    return response
  }
  let equal = 0
  const recipient = await spam.createRecipient(url)
  for (let start = 0; start < texts.length; start += MAILS_AT_A_TIME) {
    const some = texts.slice(start, start + MAILS_AT_A_TIME)
    for (const text of some) await spam.send(url, recipient.address, text, { fetch: timing })
    unitMs.push(...sampleUnit(3))
    const [mails, ms] = await timed(() => recipient.receive())
    openMs.push(ms / some.length)
    equal += some.filter(
      (text, at) => mails[at].text === text && mails[at].score === filter.score(text),
    ).length
    await recipient.acknowledge()
  }
  await server.close()
  if (equal < texts.length) throw new Error(`Only ${equal} of ${texts.length} scores are exact`)
  const { method, securityBits, uploadBytes, downloadBytes } = inbox.plan
  return {
    Method: `${method}, ${securityBits} bits`,
    'Mails, all exact': texts.length,
    'Server (ms)': short(median(serverMs)),
    'Server (R)': short(median(serverMs) / median(unitMs)),
    'Recipient (ms)': short(median(openMs)),
    Up: size(uploadBytes),
    Down: size(downloadBytes),
  }
}
