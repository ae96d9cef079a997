import { formatCount } from '../shared/format.js'

/** Laying out a mail of megabytes would freeze the page. */
const MOST_SHOWN = 20_000

export function excerptOf(text: string): string {
  if (text.length <= MOST_SHOWN) return text
  const rest = formatCount(text.length - MOST_SHOWN)
  return `${text.slice(0, MOST_SHOWN)}\n[${rest} more characters are scored, but not shown]`
}
