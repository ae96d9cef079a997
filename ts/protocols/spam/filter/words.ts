// The one tokenizer. Saved filters and mail in transit depend on its output, so keep that fixed.
import { describeType, invalidArgument } from '../../../runtime/arguments.js'
import { htmlToText, isPlainlyHtml } from '../../../runtime/html-text.js'

/** In code points. A longer word counts as its beginning. */
export const MOST_WORD_LENGTH = 32

const UNSPACED_SCRIPTS = 'Han Hiragana Katakana Thai Lao Khmer Myanmar Tibetan Yi'.split(' ')
/** Planes 2 and 3 are kept for Han, so engines agree on characters that only some of them know. */
const HAN_PLANES = '\\u{20000}-\\u{3fffd}'
/** The last two are the iteration and length marks, which belong to no one script. */
const UNSPACED = `[${UNSPACED_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('')}${HAN_PLANES}々ー]`
const LETTER = `[\\p{L}\\p{M}${HAN_PLANES}]`
/** Bounded, since engines keep a stack entry for each repetition. */
const PIECE = new RegExp(
  `((?:(?!${UNSPACED})${LETTER}){1,${MOST_WORD_LENGTH}})|${LETTER}\\p{M}{0,3}`,
  'gu',
)
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu
/** Two Arabic signs that normalization would spell out as phrases, up to 18 times as long. */
const PHRASE_SIGNS = /[\ufdfa\ufdfb]/g
/** Normalization sorts a run of marks in quadratic time. The two kana signs become marks. */
const TOO_MANY_MARKS = /[\p{M}\uff9e\uff9f]{16}/gu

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

/** Going through upper case joins ß with ss. Final sigma and Turkish İ need a step of their own. */
function fold(text: string): string {
  return text
    .replace(INVISIBLE, '')
    .replace(PHRASE_SIGNS, ' ')
    .replace(TOO_MANY_MARKS, '')
    .normalize('NFKC')
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i')
    .normalize('NFKC')
}
