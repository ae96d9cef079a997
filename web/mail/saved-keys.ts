// The recipient's keys last as long as the tab, so that a reload loses no mail. Where storage is
// blocked or full, they last as long as the page.

const NAME = 'cipherloom-mail-keys'

let current = readStored()

export const savedKeys = (): Uint8Array | undefined => current

export function saveKeys(keys: Uint8Array | undefined): void {
  current = keys
  try {
    sessionStorage.removeItem(NAME)
    if (!keys) return
    sessionStorage.setItem(
      NAME,
      btoa(Array.from(keys, (byte) => String.fromCharCode(byte)).join('')),
    )
  } catch {}
}

function readStored(): Uint8Array | undefined {
  try {
    const stored = sessionStorage.getItem(NAME)
    return stored ? Uint8Array.from(atob(stored), (letter) => letter.charCodeAt(0)) : undefined
  } catch {
    return undefined
  }
}
