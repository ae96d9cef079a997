// Searches generated documents through a server, and compares each result with a clear search.
import * as search from 'cipherloom/search'
import { createServer } from 'cipherloom/server'
import { median, printTable, short, size } from '../report.mjs'
import { sampleUnit } from '../seal.mjs'
import { timed } from '../timing.mjs'

/** @type {readonly { method: 'bfv' | 'gsw', count: number, words: number, rounds: number }[]} */
const CASES = [
  { method: 'bfv', count: 100, words: 200, rounds: 7 },
  { method: 'bfv', count: 1000, words: 200, rounds: 3 },
  { method: 'bfv', count: 1, words: 100_000, rounds: 3 },
  { method: 'gsw', count: 2, words: 16, rounds: 3 },
]

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkSearch(settings) {
  const rows = []
  for (const each of settings.isQuick ? CASES.slice(0, 1) : CASES) {
    rows.push(...(await measure({ ...each, rounds: settings.count(each.rounds) })))
  }
  printTable('', rows)
}

/** @param {(typeof CASES)[number]} setting */
async function measure({ method, count, words, rounds }) {
  const notes = await search.compile({ method })
  const server = await createServer({ services: { notes }, workers: 1 })
  const collection = await search.createCollection(`${await server.listen(0)}/notes`)
  // Each document shares half of its words with the next.
  const documents = Array.from({ length: count }, (_, document) =>
    Array.from({ length: words }, (_, at) => `w${(document * words) / 2 + at}`),
  )
  const ids = /** @type {string[]} */ ([])
  for (const document of documents) ids.push(await collection.add(document.join(' ')))
  const { partBytes, limits } = notes.plan
  const rows = []
  for (const encrypted of [true, false]) {
    const [serverMs, wholeMs, unitMs] = /** @type {number[][]} */ ([[], [], []])
    let traffic = { uploadBytes: 0, downloadBytes: 0 }
    for (let round = 0; round < rounds; round++) {
      // The last round's word is in no document.
      const keyword = `w${Math.floor((((count + 1) * words) / 2) * ((round + 1) / rounds))}`
      unitMs.push(...sampleUnit(3))
      const [{ ids: found, cost }, ms] = await timed(() =>
        collection.search(keyword, { encrypted }),
      )
      wholeMs.push(ms)
      serverMs.push(cost.serverMs)
      traffic = cost
      if (String(found) !== String(ids.filter((_, at) => documents[at].includes(keyword))))
        throw new Error(`The ${method} search for ${keyword} differs from the clear one`)
    }
    rows.push({
      Method: method,
      'Documents × words': `${count} × ${words}`,
      Keyword: encrypted ? 'encrypted' : 'clear',
      'Server (ms)': short(median(serverMs)),
      'Server (R)': short(median(serverMs) / median(unitMs)),
      'Whole search (R)': short(median(wholeMs) / median(unitMs)),
      Index: size(count * Math.ceil(words / limits.wordsPerPart) * partBytes),
      Up: size(traffic.uploadBytes),
      Down: size(traffic.downloadBytes),
    })
  }
  await server.close()
  return rows
}
