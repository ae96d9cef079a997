// Tells a mail with headers from plain text, by the start of a file.

const FIELD = /^[!-9;-~]+:/
const USUAL_FIELD =
  /^(from|to|cc|subject|date|received|return-path|message-id|mime-version|content-type):/i
/** Enough for the headers that show a file to be a mail. */
const HEAD_BYTES = 2 ** 16

/** One character for each byte, so that positions agree. */
export function headOf(bytes: Uint8Array, most = HEAD_BYTES): string {
  return new TextDecoder('latin1').decode(bytes.subarray(0, most))
}

export function isField(line: string): boolean {
  return FIELD.test(line)
}

/** Where the headers start, past a byte-order mark and mbox's "From " line; -1 in plain text. */
export function findHeaders(bytes: Uint8Array): number {
  const head = headOf(bytes)
  const start = /^(?:\xef\xbb\xbf)?[\r\n]*(?:From [^\n]*\n)?/.exec(head)?.[0].length ?? 0
  const [block, body] = head.slice(start).split(/\n\r?\n/, 2)
  if (!isField(block)) return -1
  const lines = block.split('\n')
  const usual = lines.filter((line) => USUAL_FIELD.test(line)).length
  // A note may begin with "Subject:" and run straight on. Read as headers, its text would be lost.
  const isWellFormed =
    body !== undefined && lines.every((line) => isField(line) || /^\s/.test(line))
  return usual >= (isWellFormed ? 1 : 2) ? start : -1
}
