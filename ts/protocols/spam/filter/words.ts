// What counts as a word of a mail. Saved filters and mail in transit depend on it, so keep it fixed.
import { describeType, invalidArgument } from '../../../runtime/arguments.js'
import { htmlToText, isPlainlyHtml } from '../../../runtime/html-text.js'
import { fold, HAN_PLANES, UNSPACED } from '../../../runtime/letters.js'

/** In code points. A longer word counts as its beginning. */
export const MOST_WORD_LENGTH = 32

const LETTER = `[\\p{L}\\p{M}${HAN_PLANES}]`
/** Bounded, since engines keep a stack entry for each repetition. */
const PIECE = new RegExp(
  `((?:(?!${UNSPACED})${LETTER}){1,${MOST_WORD_LENGTH}})|${LETTER}\\p{M}{0,3}`,
  'gu',
)

/**
 * The distinct words of a text, in order of first occurrence: runs of two or more letters, and
 * pairs of neighbouring characters in scripts that have no spaces.
 */
export function wordsOf(text: string): string[] {
  if (typeof text !== 'string') {
    throw invalidArgument(`A mail's text must be a string, not ${describeType(text)}.`)
  }
  const words = new Set<string>()
  let end = -1
  let wasSpaced = false
  let previous = ''
  let loner = ''
  for (const match of fold(isPlainlyHtml(text) ? htmlToText(text) : text).matchAll(PIECE)) {
    const piece = match[0]
    const isSpaced = match[1] !== undefined
    const continues = match.index === end && isSpaced === wasSpaced
    // A character with no neighbour to pair with is a word by itself.
    if (loner && !continues) words.add(loner)
    loner = isSpaced || continues ? '' : piece
    if (isSpaced && !continues && hasTwoCharacters(piece)) words.add(piece)
    if (!isSpaced && continues) words.add(previous + piece)
    end = match.index + piece.length
    wasSpaced = isSpaced
    previous = piece
  }
  if (loner) words.add(loner)
  return [...words]
}

function hasTwoCharacters(word: string): boolean {
  return word.length > ((word.codePointAt(0) ?? 0) > 0xffff ? 2 : 1)
}
