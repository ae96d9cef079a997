/** UTF-16 if a byte-order mark says so, else UTF-8 if the bytes are that, else Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const mark = String.fromCharCode(...bytes.subarray(0, 2))
  const wide = { '\xff\xfe': 'utf-16le', '\xfe\xff': 'utf-16be' }[mark]
  try {
    return new TextDecoder(wide, { fatal: !wide }).decode(bytes)
  } catch {
    // Without `stream`, some Node versions decode Latin-1 instead, and lose the euro sign.
    return new TextDecoder('windows-1252').decode(bytes, { stream: true })
  }
}
