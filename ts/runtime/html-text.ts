// What a reader sees of an HTML text. Mail files and the spam tokenizer share it.
import { Tokenizer } from 'htmlparser2'

/** Tags that part words. Any other, known or not, may stand inside one: fr<b>ee</b>. */
const BREAKING = new Set(
  `address article aside blockquote body br button caption center dd div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 head header hr html img input li main nav ol option p pre
  section table td textarea th title tr ul`.split(/\s+/),
)
const UNSEEN = new Set(['script', 'style'])
const PLAIN_SIGN =
  /<(?:!doctype html|html[\s>]|br ?\/?>|img src=|\/(?:a|b|body|div|em|font|h[1-6]|i|li|p|span|strong|table|td)>)/i

/** Addresses in angle brackets and inequalities don't count. */
export function isPlainlyHtml(text: string): boolean {
  return PLAIN_SIGN.test(text)
}

/** The text, with the descriptions of images and the targets of links. */
export function htmlToText(html: string): string {
  const pieces: string[] = []
  let tag = ''
  let attribute = ''
  let value = ''
  let link = ''
  let isUnseen = false

  const write = (text: string): void => {
    if (!isUnseen) pieces.push(text.replace(/\s+/g, ' '))
  }
  const endLink = (): void => {
    if (link) write(` (${link}) `)
    link = ''
  }
  const passTag = (start: number, end: number, opens: boolean): void => {
    tag = html.slice(start, end).toLowerCase()
    if (UNSEEN.has(tag)) isUnseen = opens
    if (tag === 'a') endLink()
    if (BREAKING.has(tag)) pieces.push('\n')
  }
  const ignore = (): void => {}

  // The tokenizer keeps no stack of open elements, so deep nesting costs nothing.
  const tokenizer = new Tokenizer(
    {},
    {
      ontext: (start, end) => write(html.slice(start, end)),
      ontextentity: (code) => write(String.fromCodePoint(code)),
      onopentagname: (start, end) => passTag(start, end, true),
      onclosetag: (start, end) => passTag(start, end, false),
      onattribname(start, end) {
        attribute = html.slice(start, end).toLowerCase()
        value = ''
      },
      onattribdata(start, end) {
        value += html.slice(start, end)
      },
      onattribentity(code) {
        value += String.fromCodePoint(code)
      },
      onattribend() {
        if (tag === 'img' && attribute === 'alt') write(`${value} `)
        if (tag === 'a' && attribute === 'href' && /^(https?|mailto):/i.test(value)) link = value
      },
      onselfclosingtag() {
        // After <style/> the tokenizer reads on as in ordinary text.
        if (UNSEEN.has(tag)) isUnseen = false
      },
      onend: endLink,
      onopentagend: ignore,
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onprocessinginstruction: ignore,
    },
  )
  tokenizer.write(html)
  tokenizer.end()
  return pieces
    .join('')
    .replace(/\s+/g, (gap) => (gap.includes('\n') ? '\n' : ' '))
    .trim()
}
