// What the tokenizers of mail and of search share. Stored data depends on it, so keep it fixed.

/** Planes 2 and 3 are kept for Han, so engines agree on characters that only some of them know. */
export const HAN_PLANES = '\\u{20000}-\\u{3fffd}'
const UNSPACED_SCRIPTS = 'Han Hiragana Katakana Thai Lao Khmer Myanmar Tibetan Yi'.split(' ')
/** A pattern for a character of a script without spaces. The last two marks belong to several. */
export const UNSPACED = `[${UNSPACED_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('')}${HAN_PLANES}々ー]`

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu
/** Two Arabic signs that normalization would spell out as phrases, up to 18 times as long. */
const PHRASE_SIGNS = /[\ufdfa\ufdfb]/g
/** Normalization sorts a run of marks in quadratic time. The two kana signs become marks. */
const TOO_MANY_MARKS = /[\p{M}\uff9e\uff9f]{16}/gu

/** Going through upper case joins ß with ss. Final sigma and Turkish İ need a step of their own. */
export function fold(text: string): string {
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
