// Extended oblivious transfers. The server receives, so the bulk of the bytes are a client's download.
import type { Core } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { FRAME_BYTES, type Line } from './line.js'
import { secretIn, type Words, wordsAt } from './words.js'

export type Role = 'client' | 'server'

const CHUNK_TRANSFERS = 2048
const CHUNK_WORDS = CHUNK_TRANSFERS / 32
const CORRECTION_BYTES = 4 * CHUNK_TRANSFERS
const CHUNKS_PER_FRAME = FRAME_BYTES / CORRECTION_BYTES

/** A bit of each transfer in each; cpp/multiparty/boolean_shares.h says what they are. */
export interface RandomBits {
  readonly factors: Int32Array
  readonly pads: Int32Array
}

const chunksFor = (transfers: number): number => Math.ceil(transfers / CHUNK_TRANSFERS)
const offerBytes = (modulus: number): number => Math.ceil((modulus - 1).toString(2).length / 8)

/** Both parties must make the same calls in the same order. */
export class Transfers {
  readonly #keys: Uint8Array
  #nextChunk = 0

  constructor(
    readonly core: Core,
    readonly line: Line,
    readonly role: Role,
    keys: Uint8Array,
  ) {
    this.#keys = keys
  }

  wipe(): void {
    this.#keys.fill(0)
  }

  /** 32 transfers for each word, in one flight from the server. */
  async randomBits(words: number): Promise<RandomBits> {
    const total = chunksFor(32 * words)
    const [factors, pads] = [0, 1].map(() => new Int32Array(total * CHUNK_WORDS))
    for (let done = 0; done < total; done += CHUNKS_PER_FRAME) {
      const chunks = Math.min(CHUNKS_PER_FRAME, total - done)
      const [first, length] = [this.#reserve(chunks), chunks * CORRECTION_BYTES]
      const received = this.role === 'client' ? await this.line.receive(length) : undefined
      const toSend = this.core.call((frame) => {
        const [left, right] = [0, 1].map(() => frame.allocate(4 * chunks * CHUNK_WORDS, 'secret'))
        const corrections = received ? frame.copyIn(received) : frame.allocate(length)
        const call = [corrections, left, right, secretIn(frame, this.#keys), first, chunks] as const
        if (received) frame.wasm.ot_send_bits(...call)
        else frame.wasm.ot_receive_bits(...call, frame.freshSeed())
        factors.set(frame.words(left, chunks * CHUNK_WORDS), done * CHUNK_WORDS)
        pads.set(frame.words(right, chunks * CHUNK_WORDS), done * CHUNK_WORDS)
        return received ? undefined : frame.bytes(corrections, length).slice()
      })
      if (toSend) await this.line.send(toSend)
    }
    return { factors, pads }
  }

  /**
   * Adds to `sums` shares of the sum over all rows of the server's bit times the client's residue,
   * in one round trip. `rowAt` gives this party's side of a row.
   */
  addProducts(
    sums: Words,
    rows: number,
    modulus: number,
    rowAt: (row: number) => Words,
  ): Promise<Words> {
    return this.role === 'server'
      ? this.#choose(sums, rows, modulus, rowAt)
      : this.#offer(sums, rows, modulus, rowAt)
  }

  async #choose(
    start: Words,
    rows: number,
    modulus: number,
    bitsAt: (row: number) => Words,
  ): Promise<Words> {
    const [count, chunks] = [start.length, chunksFor(start.length)]
    let sums = start
    for (let row = 0; row < rows; row++) {
      const [bits, first] = [bitsAt(row), this.#reserve(chunks)]
      const corrections = this.core.call((frame) => {
        const [out, at] = [frame.allocate(chunks * CORRECTION_BYTES), secretIn(frame, sums)]
        frame.wasm.ot_choose_factors(
          out,
          at,
          count,
          secretIn(frame, this.#keys),
          first,
          secretIn(frame, bits),
          modulus,
        )
        sums = wordsAt(frame, at, count)
        return frame.bytes(out, chunks * CORRECTION_BYTES).slice()
      })
      await this.line.send(corrections)
    }
    for (let row = 0; row < rows; row++) {
      const [offers, bits] = [await this.line.receive(count * offerBytes(modulus)), bitsAt(row)]
      sums = this.core.call((frame) => {
        const at = secretIn(frame, sums)
        frame.wasm.ot_take_offers(at, count, frame.copyIn(offers), secretIn(frame, bits), modulus)
        return wordsAt(frame, at, count)
      })
    }
    return sums
  }

  async #offer(
    start: Words,
    rows: number,
    modulus: number,
    factorsAt: (row: number) => Words,
  ): Promise<Words> {
    const [count, chunks] = [start.length, chunksFor(start.length)]
    const length = count * offerBytes(modulus)
    const offers: Uint8Array[] = []
    let sums = start
    for (let row = 0; row < rows; row++) {
      const [factors, first] = [factorsAt(row), this.#reserve(chunks)]
      const corrections = await this.line.receive(chunks * CORRECTION_BYTES)
      this.core.call((frame) => {
        const [out, at] = [frame.allocate(length), secretIn(frame, sums)]
        const keys = secretIn(frame, this.#keys)
        frame.wasm.ot_offer_factors(
          out,
          at,
          count,
          keys,
          first,
          frame.copyIn(corrections),
          secretIn(frame, factors),
          modulus,
        )
        sums = wordsAt(frame, at, count)
        offers.push(frame.bytes(out, length).slice())
      })
    }
    // Only now, since the server reads nothing while it is still sending.
    for (const row of offers) await this.line.send(row)
    return sums
  }

  /** A chunk's number that came again would repeat its pads. */
  #reserve(chunks: number): number {
    const first = this.#nextChunk
    this.#nextChunk += chunks
    if (this.#nextChunk <= 2 ** 32) return first
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      'This connection has used up its transfers. Run it again.',
    )
  }
}
