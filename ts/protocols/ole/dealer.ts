// The sender's side of random OLE. A server's workers keep no state, and answering twice with the
// same alpha and beta would reveal both. So each chunk's values come from a secret and a fresh nonce.
import { OLE_DEGREE } from '../../analysis/ole-parameters.js'
import { type ByteReader, ByteWriter } from '../../runtime/bytes.js'
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { HASH_BYTES } from '../../runtime/hash.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Envelope, envelopeBytes } from '../../runtime/wire.js'
import { Setting } from './setting.js'

/** The longest chunk. Its request stays below the size that a server treats as large. */
export const CHUNK_VALUES = 8 * OLE_DEGREE

const NONCE_BYTES = 32
/** The byte that keeps the hashes of one chunk apart. */
const PURPOSE = { tag: 0, alpha: 1, beta: 2 } as const

/** Names a chunk. */
export interface Draw {
  readonly nonce: Uint8Array
  readonly length: number
}

export function ticketBytes({ identity }: Setting): number {
  return envelopeBytes(identity.length, NONCE_BYTES + 4 + HASH_BYTES)
}

export class Dealer {
  readonly #secret: Uint8Array

  constructor(
    readonly setting: Setting,
    secret: Uint8Array = randomBytes(SEED_BYTES),
  ) {
    this.#secret = secret
  }

  static read(core: Core, serviceFile: Envelope): Dealer {
    const dealer = new Dealer(Setting.read(core, serviceFile), serviceFile.body.copy(SEED_BYTES))
    serviceFile.body.end()
    return dealer
  }

  toBytes(): Uint8Array {
    return this.setting.seal('OLE service with its secret key', (body) => body.bytes(this.#secret))
  }

  draw(length: number): Draw {
    return { nonce: randomBytes(NONCE_BYTES), length }
  }

  /** Lends `use` the chunk's uniform alpha and beta, and wipes them afterwards. */
  withLine<Result>(draw: Draw, use: (alpha: Float64Array, beta: Float64Array) => Result): Result {
    const { core, modulus } = this.setting
    const [alpha, beta] = [PURPOSE.alpha, PURPOSE.beta].map((purpose) =>
      core.call((frame) => {
        const out = frame.allocate(8 * draw.length, 'secret')
        frame.wasm.ole_sample_values(out, draw.length, modulus, this.#hash(frame, purpose, draw))
        return frame.doubles(out, draw.length).slice()
      }),
    )
    try {
      return use(alpha, beta)
    } finally {
      alpha.fill(0)
      beta.fill(0)
    }
  }

  writeTicket(draw: Draw): Uint8Array {
    return this.setting.seal('OLE ticket', (body) =>
      body.bytes(draw.nonce).u32(draw.length).bytes(this.#tag(draw)),
    )
  }

  /** Without the tag, another service's ticket would silently give unrelated values. */
  readTicket(ticket: unknown): Draw {
    const body: ByteReader = this.setting.unseal('OLE ticket', ticket)
    const draw = { nonce: body.copy(NONCE_BYTES), length: body.u32() }
    const given = body.view(HASH_BYTES)
    body.end()
    // No early exit: the time mustn't show how much of a tag is right.
    const difference = this.#tag(draw).reduce((bits, byte, i) => bits | (byte ^ given[i]), 0)
    if (difference === 0) return draw
    throw new CipherloomError(
      'KEY_MISMATCH',
      "This service didn't issue the ticket. Load the service from the file that the server hosts.",
    )
  }

  #tag(draw: Draw): Uint8Array {
    return this.setting.core.call((frame) =>
      frame.bytes(this.#hash(frame, PURPOSE.tag, draw), HASH_BYTES).slice(),
    )
  }

  #hash(frame: Frame, purpose: number, { nonce, length }: Draw): Pointer {
    const input = new ByteWriter().bytes(this.#secret).u8(purpose).bytes(nonce).u32(length).finish()
    const out = frame.allocate(HASH_BYTES, 'secret')
    frame.wasm.hash_bytes(out, frame.copyIn(input, 'secret'), input.length)
    input.fill(0)
    return out
  }
}
