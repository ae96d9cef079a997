import { ByteWriter, rawBytes, utf8 } from './bytes.js'
import type { Core } from './core.js'

export const HASH_BYTES = 32

export type Hashable = Uint8Array | Int32Array | string | number

/** SHAKE256 of the parts, each after its length. They may be secret. */
export function hashOf(core: Core, ...parts: readonly Hashable[]): Uint8Array {
  const writer = new ByteWriter()
  for (const part of parts)
    writer.block(typeof part === 'object' ? rawBytes(part) : utf8(String(part)))
  const input = writer.finish()
  return core.call((frame) => {
    const out = frame.allocate(HASH_BYTES, 'secret')
    frame.wasm.hash_bytes(out, frame.copyIn(input, 'secret'), input.length)
    input.fill(0)
    return frame.bytes(out, HASH_BYTES).slice()
  })
}
