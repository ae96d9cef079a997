// Splits an mbox (RFC 4155) as it streams by, holding one mail at a time.
import { findHeaders, headOf, isField } from './headers.js'
import { MOST_MAIL_BYTES } from './limits.js'

const [LINE_FEED, RETURN, QUOTE, CAPITAL_F] = new TextEncoder().encode('\n\r>F')
const LINE_HEAD_BYTES = 200

/** Keeps one byte more than a mail may have: enough for the reader to refuse it. */
class CappedBytes {
  #bytes = new Uint8Array(1024)
  #length = 0

  append(more: Uint8Array): void {
    const kept = more.subarray(0, MOST_MAIL_BYTES + 1 - this.#length)
    if (this.#length + kept.length > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.#length + kept.length))
      larger.set(this.#bytes)
      this.#bytes = larger
    }
    this.#bytes.set(kept, this.#length)
    this.#length += kept.length
  }

  /** Gives a copy, and starts again. */
  take(): Uint8Array {
    const taken = this.#bytes.slice(0, this.#length)
    this.#length = 0
    return taken
  }
}

/** Whether a file that starts with these bytes is an mbox. */
export function isMbox(start: Uint8Array): boolean {
  const headers = findHeaders(start)
  return headers > 0 && headOf(start, headers).includes('From ')
}

/** The mails, without their "From " lines. One that is too large is cut, and still too large. */
export async function* splitMbox(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const mail = new CappedBytes()
  let hasBegun = false
  let followsBlank = true
  /** A "From " line. It parts two mails if a header follows, and is else someone's prose. */
  let candidate: Uint8Array | undefined
  for await (const lines of linesOf(chunks)) {
    for (const line of lines) {
      if (!hasBegun) {
        hasBegun = headOf(line, LINE_HEAD_BYTES).includes('From ')
        continue
      }
      if (candidate && isField(headOf(line, LINE_HEAD_BYTES))) yield mail.take()
      else if (candidate) mail.append(candidate)
      candidate = maySeparate(line, followsBlank) ? line : undefined
      if (!candidate) mail.append(isEscaped(line) ? line.subarray(1) : line)
      followsBlank = line[line[0] === RETURN ? 1 : 0] === LINE_FEED
    }
  }
  if (candidate) mail.append(candidate)
  if (hasBegun) yield mail.take()
}

/** Joined files lack the blank line, but their "From " lines carry a time and a year. */
function maySeparate(line: Uint8Array, followsBlank: boolean): boolean {
  if (!startsWithFrom(line)) return false
  return followsBlank || / \d\d:\d\d.* \d{4}\b/.test(headOf(line, LINE_HEAD_BYTES))
}

function isEscaped(line: Uint8Array): boolean {
  return (
    line[0] === QUOTE && startsWithFrom(line.subarray(line.findIndex((byte) => byte !== QUOTE)))
  )
}

function startsWithFrom(line: Uint8Array): boolean {
  return line[0] === CAPITAL_F && headOf(line, 5) === 'From '
}

/** A chunk's lines come together, because awaiting each one would take most of the time. */
async function* linesOf(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
  const line = new CappedBytes()
  function* complete(chunk: Uint8Array): Generator<Uint8Array> {
    let start = 0
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      line.append(chunk.subarray(start, end + 1))
      yield line.take()
      start = end + 1
    }
    line.append(chunk.subarray(start))
  }
  for await (const chunk of chunks) yield complete(chunk)
  yield [line.take()]
}
