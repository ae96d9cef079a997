// In `words[at][15:8] <= a + b`, Yosys sizes the right side without regard to the left, and so loses
// carries and signs. An OR with a signed zero as wide as the left restores them. Verilog extends
// the right side that far anyway, so this changes no meaning, and it moves no line.

const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`define(?:\\\n|.)*|\\\S+/g
const TOKEN = /[()[\]{};,?]|[<>=!]?=+/g
/** A second index that is a range, at the end of a left side. */
const LANE = /\]\s*\[((?:[^[\]:?]|::)+?)([+-]?):((?:[^[\]:?]|::)+)\]\s*$/
const DELAY = /^\s*(?:#\s*(?:[\w.`]+|\([^()]*\)))?/
const LONGEST_LANE = 200

export function widenLaneWrites(text: string): string {
  const code = text.replace(NOT_CODE, (found) =>
    // An escaped name becomes `?`s, so that a range which holds one is left alone.
    found[0] === '\\' ? `(${'?'.repeat(found.length - 2)})` : ' '.repeat(found.length),
  )
  const parts: string[] = []
  let [depth, copied] = [0, 0]
  let [isInExpression, isOpen] = [false, false]
  const insert = (at: number, addition: string) => {
    parts.push(text.slice(copied, at), addition)
    copied = at
  }
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++
    else if (')]}'.includes(token)) depth--
    else if (depth !== 0) continue
    else if (token === ';' || token === ',') {
      if (isOpen) insert(index, ')')
      isInExpression = isOpen = false
    } else if (!isInExpression) {
      isInExpression = true
      const lane = LANE.exec(code.slice(Math.max(0, index - LONGEST_LANE), index))
      if (!lane || (token !== '=' && token !== '<=')) continue
      const [first, sign, second] = lane.slice(1).map((part) => part.replace(/\s+/g, ' '))
      const [x, y] = [`(${first})`, `(${second})`]
      const width = sign ? y : `(${x}>${y}?${x}-${y}:${y}-${x})+1`
      const end = index + token.length
      insert(end + (DELAY.exec(code.slice(end))?.[0].length ?? 0), ` $signed({(${width}){1'b0}})|(`)
      isOpen = true
    }
  }
  return parts.join('') + text.slice(copied)
}
