// What counts as a word. Stored indexes depend on it, so keep its output fixed.
// The mail filter's tokenizer won't do: it drops numbers, lone letters and the ends of long words.
import { fold, HAN_PLANES, UNSPACED } from '../../runtime/letters.js'

const CHARACTER = `[\\p{L}\\p{M}\\p{N}${HAN_PLANES}]`
/** Bounded, since engines keep a stack entry for each repetition. */
const PIECE = new RegExp(`((?:(?!${UNSPACED})${CHARACTER}){1,64})|${CHARACTER}\\p{M}{0,3}`, 'gu')

/**
 * Runs of letters and digits; and in scripts without spaces, characters and neighbouring pairs.
 * Words come again as often as the text has them.
 */
export const wordsOfDocument = (text: string): Iterable<string> => split(text, true)

/** A document holds the keyword if it has all of these. Pairs imply their characters. */
export const wordsOfKeyword = (keyword: string): Iterable<string> => split(keyword, false)

function* split(text: string, everyCharacter: boolean): Generator<string, void> {
  /** A spaced word so far, or the last character of an unspaced run. */
  let pending = ''
  let [end, wasSpaced, isPaired] = [-1, false, false]
  // A zero-width space parts words, unlike the other invisible characters.
  for (const match of fold(text.replaceAll('\u200b', ' ')).matchAll(PIECE)) {
    const [piece, isSpaced] = [match[0], match[1] !== undefined]
    const continues = match.index === end && isSpaced === wasSpaced
    if (continues && isSpaced) pending += piece
    else {
      if (pending && (everyCharacter || !(isPaired || continues))) yield pending
      if (continues) yield pending + piece
      pending = piece
      isPaired = continues
    }
    end = match.index + piece.length
    wasSpaced = isSpaced
  }
  if (pending && (everyCharacter || !isPaired)) yield pending
}
