// One search: every part of every index meets every word, in requests of bounded work.
import { CipherloomError } from '../../runtime/errors.js'
import { computeTime } from '../../runtime/transport.js'
import { chunksOf } from '../chunks.js'
import { type PartName, writeRequest } from './messages.js'
import type { Owner } from './owner.js'
import type { Shelf } from './shelf.js'

export interface Cost {
  /** These three leave out the request for the list of documents. */
  requests: number
  uploadBytes: number
  downloadBytes: number
  serverMs: number
}

interface Answer {
  readonly names: readonly PartName[]
  readonly words: readonly string[]
  readonly reply: Uint8Array
}

/** For each document, oldest first, which of the words it holds. */
export async function findWords(
  shelf: Shelf,
  owner: Owner,
  words: readonly string[],
  isEncrypted: boolean,
): Promise<{ held: Map<string, Set<string>>; cost: Cost }> {
  const { setting } = owner
  const { partsPerRequest, encryptedWordsPerRequest, clearWordsPerRequest } = setting.method.limits
  const queries = chunksOf(
    words,
    isEncrypted ? encryptedWordsPerRequest : clearWordsPerRequest,
  ).map((some) => ({ words: some, query: owner.queryFor(some, isEncrypted) }))
  const documents = await shelf.list()
  const held = new Map(documents.map(({ id }) => [id, new Set<string>()]))
  const cost = { requests: 0, uploadBytes: 0, downloadBytes: 0, serverMs: 0 }
  const answers: Answer[] = []

  const ask = async (page: readonly PartName[], asked: (typeof queries)[number]): Promise<void> => {
    const names = page.filter(({ id }) => held.has(id))
    if (names.length === 0) return
    const request = writeRequest(setting, asked.query, names)
    cost.requests++
    cost.uploadBytes += request.length
    try {
      const answer = await shelf.search(request)
      answers.push({ names, words: asked.words, reply: answer.body })
      cost.downloadBytes += answer.body.length
      cost.serverMs += computeTime(answer.headers)
    } catch (error) {
      if (!(error instanceof CipherloomError && error.code === 'NOT_FOUND')) throw error
      // A document was removed since it was listed. Each further try has fewer, so this ends.
      const left = new Set((await shelf.list()).map(({ id }) => id))
      if (names.every(({ id }) => left.has(id))) throw error
      for (const id of held.keys()) if (!left.has(id)) held.delete(id)
      await ask(names, asked)
    }
  }
  const parts = documents.flatMap(({ id, parts }) =>
    Array.from({ length: parts }, (_, position) => ({ id, position })),
  )
  for (const page of chunksOf(parts, partsPerRequest))
    for (const asked of queries) await ask(page, asked)

  // Nothing is decrypted before the last request, so the server sees neither a time nor a failure.
  for (const { names, words: asked, reply } of answers) {
    const values = owner.decryptReply(reply)
    for (const [part, { id }] of names.entries())
      for (const [at, word] of asked.entries())
        if (setting.method.holds(values, part, at)) held.get(id)?.add(word)
  }
  return { held, cost }
}
