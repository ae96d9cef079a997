// Ephemeral key exchange by reconciliation. A secret that met two answers could be recovered, so
// it never leaves its offer and is wiped by the first.
import { checkChoice, checkFlag, checkOptions } from '../../runtime/arguments.js'
import { ByteWriter, equalArrays, utf8 } from '../../runtime/bytes.js'
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Kind, seal, unseal } from '../../runtime/wire.js'
import {
  EXCHANGE_NAMES,
  type ExchangeName,
  type ExchangeSet,
  exchangeSet,
  KEY_BYTES,
} from './exchange-sets.js'

export interface Offer {
  /** To send to the other party. */
  readonly message: Uint8Array
  /** The shared secret. An offer takes one answer only, right or wrong. */
  finish(answer: Uint8Array): Uint8Array
  /** Erases the secret of an offer that will get no answer. */
  wipe(): void
}

export interface Answer {
  /** To send back. */
  readonly message: Uint8Array
  readonly sharedSecret: Uint8Array
}

/** Nobody is authenticated: whoever can change messages can share a key with each party. */
export interface Exchange {
  readonly name: ExchangeName
  offer(): Offer
  answer(offer: Uint8Array): Answer
}

const CONFIRMATION_BYTES = 16

export async function loadExchange(
  name: ExchangeName,
  options: { insecure?: boolean } = {},
): Promise<Exchange> {
  checkChoice(name, 'The name of the exchange', EXCHANGE_NAMES)
  checkOptions(options, ['insecure'], 'loadExchange')
  if (!checkFlag(options.insecure, 'insecure') && name === 'Frodo-II') {
    throw new CipherloomError(
      'INSECURE_PARAMETERS',
      'Frodo-II fails more often than once in 2^40. Use Frodo-I, or pass insecure: true for experiments.',
    )
  }
  const steps = new Steps(await loadCore(), name)
  return Object.freeze({
    name,
    offer: () => steps.offer(),
    answer: (offer: Uint8Array) => steps.answer(offer),
  })
}

class Steps {
  readonly #core: Core
  readonly #name: ExchangeName
  readonly #identity: Uint8Array
  readonly #set: ExchangeSet

  constructor(core: Core, name: ExchangeName) {
    this.#core = core
    this.#name = name
    this.#identity = utf8(name)
    this.#set = exchangeSet(name)
  }

  offer(): Offer {
    const { offerBytes } = this.#set
    const seed = randomBytes(SEED_BYTES)
    const offer = this.#core.call((frame) => {
      const out = frame.allocate(offerBytes)
      frame.bytes(out, SEED_BYTES).set(randomBytes(SEED_BYTES))
      this.#set.offer(frame, out, frame.copyIn(seed, 'secret'))
      return frame.bytes(out, offerBytes).slice()
    })
    let isSpent = false
    const wipe = () => {
      isSpent = true
      seed.fill(0)
    }
    return Object.freeze({
      wipe,
      message: seal(this.#core, 'key exchange offer', this.#identity, (body) => body.bytes(offer)),
      finish: (answer: Uint8Array) => {
        if (isSpent)
          throw new CipherloomError(
            'KEY_RETIRED',
            'This offer was answered or wiped. Make a new offer for each exchange.',
          )
        isSpent = true
        try {
          return this.#finish(seed, offer, answer)
        } finally {
          wipe()
        }
      },
    })
  }

  answer(message: Uint8Array): Answer {
    const { offerBytes, answerBytes } = this.#set
    const offer = this.#read(message, 'key exchange offer', offerBytes)
    return this.#core.call((frame) => {
      const [out, key] = [frame.allocate(answerBytes), frame.allocate(KEY_BYTES, 'secret')]
      this.#set.answer(frame, out, key, frame.copyIn(offer), frame.freshSeed())
      const answer = frame.bytes(out, answerBytes).slice()
      const { sharedSecret, confirmation } = this.#derive(frame, key, offer, answer)
      const message = seal(this.#core, 'key exchange answer', this.#identity, (body) =>
        body.bytes(answer).bytes(confirmation),
      )
      return { message, sharedSecret }
    })
  }

  #finish(seed: Uint8Array, offer: Uint8Array, message: Uint8Array): Uint8Array {
    const { answerBytes } = this.#set
    const received = this.#read(message, 'key exchange answer', answerBytes + CONFIRMATION_BYTES)
    const answer = received.subarray(0, answerBytes)
    const { sharedSecret, confirmation } = this.#core.call((frame) => {
      const key = frame.allocate(KEY_BYTES, 'secret')
      this.#set.finish(frame, key, frame.copyIn(answer), frame.copyIn(seed, 'secret'))
      return this.#derive(frame, key, offer, answer)
    })
    // There is no second try, so the comparison's time helps nobody.
    if (equalArrays(confirmation, received.subarray(answerBytes))) return sharedSecret
    sharedSecret.fill(0)
    throw new CipherloomError(
      'DECRYPTION_FAILED',
      "The two parties' keys differ: the answer is to another offer or was changed, or, very rarely, reconciliation failed. Start a new exchange.",
    )
  }

  #read(message: Uint8Array, kind: Kind, length: number): Uint8Array {
    const { identity, body } = unseal(this.#core, message, kind)
    if (!equalArrays(identity, this.#identity)) {
      throw new CipherloomError(
        'PARAMETER_MISMATCH',
        `The ${kind} isn't one of ${this.#name}. Both parties must load the same exchange.`,
      )
    }
    const bytes = body.copy(length)
    body.end()
    return bytes
  }

  /** Hashing both messages into the key ties it to this one exchange. */
  #derive(
    frame: Frame,
    key: Pointer,
    offer: Uint8Array,
    answer: Uint8Array,
  ): { sharedSecret: Uint8Array; confirmation: Uint8Array } {
    const transcript = new ByteWriter().block(this.#identity).bytes(offer).bytes(answer).finish()
    const out = frame.allocate(KEY_BYTES + CONFIRMATION_BYTES, 'secret')
    frame.wasm.exchange_derive(out, key, frame.copyIn(transcript), transcript.length)
    return {
      sharedSecret: frame.bytes(out, KEY_BYTES).slice(),
      confirmation: frame.bytes(out + KEY_BYTES, CONFIRMATION_BYTES).slice(),
    }
  }
}
