import { invalidArgument } from '../../runtime/arguments.js'
import { damaged } from '../../runtime/bytes.js'
import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { KeyId } from '../../schemes/keys/key-id.js'
import { blockCount, type Message, type PublicKey, readMessage, writeMessage } from './messages.js'
import type { Lanes, Setting } from './setting.js'
import { Block, ROW_BYTES } from './values.js'
import { Zeros } from './zeros.js'

/** The sender's cryptography. Levels and kept bits come from the setting, never from a request. */
export class SenderHalf {
  readonly zeros: Zeros
  readonly #keyId: KeyId

  constructor(
    readonly setting: Setting,
    key: PublicKey,
  ) {
    this.zeros = new Zeros(setting.ring, key.pair)
    this.#keyId = key.id
  }

  readRequest(bytes: unknown): Message {
    return readMessage(this.setting, 'OLE request', bytes, this.#keyId)
  }

  /** The values are in [0, modulus). */
  answer(request: Message, alpha: Float64Array, beta: Float64Array): Uint8Array {
    const { length } = alpha
    if (beta.length !== length) {
      throw invalidArgument(
        `alpha has ${length} values and beta has ${beta.length}. Give as many of each.`,
      )
    }
    if (request.length !== 0 && request.length !== length) {
      throw invalidArgument(
        `The request is for ${request.length} values, but alpha and beta have ${length}. Give one pair for each.`,
      )
    }
    const { core, modulus } = this.setting
    const lanes = this.setting.lanes[request.kind]
    const ciphertexts = core.call((outer) => {
      const shared = request.kind === 'vector' && this.#unpack(outer, lanes, request.ciphertexts[0])
      return Array.from({ length: blockCount(length) }, (_, index) =>
        core.call((frame) => {
          const slope = new Block(frame, modulus, alpha, index)
          const offset = new Block(frame, modulus, beta, index)
          if (lanes.maskBits > 0) offset.addMask(lanes.maskBits)
          return lanes.spaces.map((_, lane) => {
            const place = index * lanes.spaces.length + lane
            const x = shared || this.#unpack(frame, lanes, request.ciphertexts[place])
            return this.#evaluate(frame, lanes, lane, x, slope, offset)
          })
        }),
      ).flat()
    })
    return writeMessage(this.setting, 'OLE reply', { ...request, length, ciphertexts })
  }

  #unpack(frame: Frame, { level }: Lanes, bytes: Uint8Array): Pointer {
    const { ring, isSeeded } = this.setting
    const [x, packed] = [frame.allocate(2 * level * ROW_BYTES), frame.copyIn(bytes)]
    if (frame.wasm.ciphertext_unpack(x, frame.use(ring), level, packed, Number(isSeeded))) return x
    throw damaged('OLE request', 'a coefficient is out of range')
  }

  #evaluate(frame: Frame, lanes: Lanes, lane: number, x: Pointer, alpha: Block, beta: Block) {
    const space = lanes.spaces[lane]
    const out = frame.allocate(lanes.replyBytes)
    frame.wasm.ole_reply(
      out,
      frame.use(this.setting.ring),
      lanes.level,
      frame.use(space),
      x,
      alpha.encode(space),
      beta.encode(space),
      ...this.zeros.take(frame, lanes.level),
      ...lanes.keptBits,
    )
    return frame.bytes(out, lanes.replyBytes).slice()
  }
}
