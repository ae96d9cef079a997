import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { MOST_SEARCH_WORDS, MOST_TEXT_BYTES } from './setting.js'
import { wordsOfKeyword } from './words.js'

export interface Keywords {
  /** The distinct words of all keywords. */
  readonly words: readonly string[]
  /** For each keyword, its words. */
  readonly keywords: readonly (readonly string[])[]
}

export function readKeywords(given: unknown): Keywords {
  const list: unknown = typeof given === 'string' ? [given] : given
  if (!Array.isArray(list))
    throw invalidArgument(`Search for a string or an array of them, not ${describeType(given)}.`)
  if (list.length === 0) throw invalidArgument('Give at least one keyword.')
  const all = new Set<string>()
  const keywords = Array.from(list, (keyword, at) => {
    if (typeof keyword !== 'string')
      throw invalidArgument(`Keyword ${at} must be a string, not ${describeType(keyword)}.`)
    if (keyword.length > MOST_TEXT_BYTES) throw tooMany()
    const own = new Set<string>()
    for (const word of wordsOfKeyword(keyword)) {
      own.add(word)
      if (all.add(word).size > MOST_SEARCH_WORDS) throw tooMany()
    }
    if (own.size > 0) return [...own]
    throw invalidArgument(`Keyword ${at} has no letter or digit, and only those are searchable.`)
  })
  return { words: [...all], keywords }
}

function tooMany(): CipherloomError {
  return new CipherloomError(
    'LIMIT_EXCEEDED',
    `A search may have at most ${MOST_SEARCH_WORDS} distinct words. Use fewer or shorter keywords.`,
  )
}
