import { DECRYPTION_LEVEL, OLE_DEGREE } from '../../analysis/ole-parameters.js'
import { damaged } from '../../runtime/bytes.js'
import { randomBytes } from '../../runtime/random.js'
import type { Secret } from '../../schemes/rlwe/secret.js'
import {
  blockCount,
  type Header,
  type Message,
  REQUEST_ID_BYTES,
  readMessage,
  writeMessage,
  writeSetup,
} from './messages.js'
import type { Lanes, Setting } from './setting.js'
import type { Kind } from './types.js'
import { Block, checkValue, isSingle, joinLanes, ROW_BYTES, withValues } from './values.js'

interface Query {
  readonly header: Header
  readonly bytes: Uint8Array
}

/** The receiver's cryptography. Its users keep track of which requests are open. */
export class ReceiverHalf {
  readonly setup: Uint8Array

  constructor(
    readonly setting: Setting,
    readonly secret: Secret,
  ) {
    this.setup = writeSetup(setting, { id: secret.id, pair: secret.generatePublicKey() })
  }

  /** A single x may fix the reply's length. */
  ask(x: unknown, vectorLength = 0): Query {
    const { modulus } = this.setting
    if (!isSingle(x)) {
      return withValues(x, modulus, 'x', (values) => this.#ask('batch', values.length, values))
    }
    // As the constant polynomial, x multiplies every coefficient of alpha.
    const constant = [checkValue(x, modulus, 'x')]
    return withValues(constant, modulus, 'x', (values) => this.#ask('vector', vectorLength, values))
  }

  readReply(bytes: unknown): Message {
    return readMessage(this.setting, 'OLE reply', bytes, this.secret.id)
  }

  /** Decrypts the reply to a request. */
  open(request: Header, { kind, length, ciphertexts }: Message): number[] {
    if (kind !== request.kind || (request.length !== 0 && length !== request.length)) {
      throw damaged('OLE reply', "its kind or length isn't that of its request")
    }
    const lanes = this.setting.lanes[kind]
    const width = lanes.spaces.length
    const outputs = new Array<number>(length)
    // Stopping at a failure would let the time show which block it was in.
    let failures = 0
    for (let block = 0; block < blockCount(length); block++) {
      const own = ciphertexts.slice(block * width, (block + 1) * width)
      failures += this.#decryptBlock(lanes, own, outputs, block * OLE_DEGREE)
    }
    if (failures > 0) throw this.secret.retireAfterFailure()
    return outputs
  }

  #ask(kind: Kind, length: number, values: Float64Array): Query {
    const lanes = this.setting.lanes[kind]
    const blocks = Array.from({ length: blockCount(values.length) }, (_, index) =>
      this.#encryptBlock(lanes, values, index),
    )
    const header = { keyId: this.secret.id, requestId: randomBytes(REQUEST_ID_BYTES), kind, length }
    const message = { ...header, ciphertexts: blocks.flat() }
    return { header, bytes: writeMessage(this.setting, 'OLE request', message) }
  }

  #encryptBlock({ spaces, level, requestBytes }: Lanes, x: Float64Array, index: number) {
    const { core, ring, modulus, isSeeded } = this.setting
    return core.call((frame) => {
      const block = new Block(frame, modulus, x, index)
      const pair = frame.allocate(2 * level * ROW_BYTES)
      const packed = frame.allocate(requestBytes)
      return spaces.map((space) => {
        const maskSeed = frame.freshSeed()
        frame.wasm.bfv_encrypt_secret(
          pair,
          frame.use(ring),
          level,
          frame.use(space),
          block.encode(space),
          this.secret.handle(frame),
          maskSeed,
          frame.freshSeed(),
        )
        frame.wasm.ciphertext_pack(packed, frame.use(ring), level, pair, isSeeded ? maskSeed : 0)
        return frame.bytes(packed, requestBytes).slice()
      })
    })
  }

  /** Writes the block's outputs from `offset` on, and returns how many of its lanes failed. */
  #decryptBlock(lanes: Lanes, ciphertexts: Uint8Array[], outputs: number[], offset: number) {
    const { core, ring, modulus } = this.setting
    return core.call((frame) => {
      const pair = frame.allocate(2 * DECRYPTION_LEVEL * ROW_BYTES)
      // A row for each lane, or two for a single wide one.
      const rows = frame.allocate(Math.max(2, ciphertexts.length) * ROW_BYTES, 'secret')
      let failures = 0
      lanes.spaces.forEach((space, lane) => {
        const [tables, cut] = [frame.use(ring), frame.copyIn(ciphertexts[lane])]
        frame.wasm.ciphertext_decompress(pair, tables, DECRYPTION_LEVEL, cut, ...lanes.keptBits)
        const succeeded = frame.wasm.bfv_decrypt(
          rows + lane * ROW_BYTES,
          tables,
          DECRYPTION_LEVEL,
          frame.use(space),
          pair,
          this.secret.handle(frame),
        )
        failures += 1 - succeeded
      })
      const values = joinLanes(frame, rows, lanes.plainModuli, modulus)
      const count = Math.min(OLE_DEGREE, outputs.length - offset)
      for (let i = 0; i < count; i++) outputs[offset + i] = values[i]
      return failures
    })
  }
}
