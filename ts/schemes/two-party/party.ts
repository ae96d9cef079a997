// One party's side of the non-linear steps of a run.
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import {
  anyBitCircuit,
  extremeCircuit,
  type Narrowing,
  narrowingCircuit,
  withholdingCircuit,
} from './circuits.js'
import { runCircuit } from './run-circuit.js'
import { type Additive, type Bitwise, residuesOf, type Shared, wiresOf } from './shares.js'
import type { Transfers } from './transfers.js'
import { joinWords, type Mixture, secretIn, WordMath, type Words, wordsAt } from './words.js'

export class Party {
  readonly math: WordMath
  readonly #transfers: Transfers
  readonly #isServer: boolean
  /** XOR shares of a bit for each narrowed value, which is set if it overflowed. */
  readonly #flags: Words[] = []

  constructor(transfers: Transfers) {
    this.math = new WordMath(transfers.core)
    this.#transfers = transfers
    this.#isServer = transfers.role === 'server'
  }

  residues(x: Shared, modulus: number): Promise<Words> {
    return residuesOf(this.#transfers, x, modulus)
  }

  /** x / 2^shift, exactly rounded to the nearest with halves up. A misfit shows in `reveal`. */
  async narrow(x: Shared, narrowing: Omit<Narrowing, 'width'>): Promise<Bitwise> {
    const { shift, bits, rectifies } = narrowing
    const width = x.bits + 1
    const half = this.#isServer ? Math.floor(2 ** (shift - 1)) : 0
    const own = this.math.affine(await this.residues(x, 2 ** width), 1, half, 2 ** width)
    const addends = [own, new BigInt64Array(own.length)]
    if (this.#isServer) addends.reverse()
    const [words, flags] = await runCircuit(
      this.#transfers,
      narrowingCircuit({ ...narrowing, width }),
      addends,
    )
    this.#flags.push(flags)
    return { form: 'bitwise', words, bits, isSigned: !rectifies }
  }

  async bitwise(x: Shared): Promise<Bitwise> {
    return x.form === 'bitwise' ? x : this.narrow(x, { shift: 0, bits: x.bits, rectifies: false })
  }

  /** `windows` has `length` places for each result. A tournament halves them at each turn. */
  async maximum(given: Shared, windows: Int32Array, length: number): Promise<Bitwise> {
    const x = await this.bitwise(given)
    const count = windows.length / length
    const circuit = extremeCircuit(wiresOf(x), x.isSigned, 'greater')
    const byTurn = windows.map((_, at) => windows[(at % count) * length + Math.floor(at / count)])
    let left = this.math.gather(x.words, byTurn)
    while (left.length > count) {
      const half = Math.floor(left.length / count / 2) * count
      const [winners] = await runCircuit(this.#transfers, circuit, [
        left.subarray(0, half),
        left.subarray(half, 2 * half),
      ])
      left = joinWords([winners, left.subarray(2 * half)])
    }
    return { ...x, words: left }
  }

  /** The greater or the lesser of each value and a bound that fits its bits. The client passes 0. */
  async limit(given: Shared, wanted: 'greater' | 'lesser', bound: number): Promise<Bitwise> {
    const x = await this.bitwise(given)
    const bounds = this.math.of(new Float64Array(x.words.length).fill(bound))
    const [words] = await runCircuit(this.#transfers, extremeCircuit(x.bits, true, wanted), [
      x.words,
      bounds,
    ])
    return { ...x, words, isSigned: true }
  }

  /** (a + b)^2 is a^2 + b^2 and, for each bit of the server's b, a multiple of 2a. */
  async square(x: Shared): Promise<Additive> {
    const bits = 2 * x.bits
    const modulus = 2 ** (bits + 1)
    const own = await this.residues(x, modulus)
    let multiple = own
    const words = await this.#transfers.addProducts(
      this.math.square(own, modulus),
      bits,
      modulus,
      (row) => {
        if (this.#isServer) return this.math.field(own, row, 1)
        multiple = this.math.affine(multiple, 2, 0, modulus)
        return multiple
      },
    )
    return { form: 'additive', words, bits, modulus }
  }

  /** A public matrix times the sources, one after another. The results fit `bits`. */
  async mix(sources: readonly Shared[], mixture: Mixture, bits: number): Promise<Additive> {
    const modulus = 2 ** (bits + 1)
    const parts: Words[] = []
    for (const source of sources) parts.push(await this.residues(source, modulus))
    return {
      form: 'additive',
      words: this.math.mix(joinWords(parts), mixture, modulus),
      bits,
      modulus,
    }
  }

  /** The client gets the values, or learns only that one overflowed. The server learns nothing. */
  async reveal(given: Shared): Promise<Float64Array | 'overflow' | undefined> {
    const x = await this.bitwise(given)
    const { line } = this.#transfers
    const parities = await this.#foldFlags()
    const halves = [parities.subarray(0, 1), parities.subarray(1)]
    const [flag] = await runCircuit(this.#transfers, anyBitCircuit(), halves)
    const flags = this.math.gather(flag, new Int32Array(x.words.length))
    const [shown] = await runCircuit(this.#transfers, withholdingCircuit(x.bits), [x.words, flags])
    const own = joinWords([flag, shown])
    if (this.#isServer) return line.send(own).then(() => undefined)
    const theirs = new BigInt64Array((await line.receive(own.byteLength)).slice().buffer)
    const values = Float64Array.from(own, (share, at) =>
      Number(BigInt.asIntN(x.bits, share ^ theirs[at])),
    )
    return values[0] === 0 ? values.slice(1) : 'overflow'
  }

  /**
   * Shares of 128 bits that are zero unless a flag is set. Their masks come only now, or a client
   * could choose an input whose overflows cancel.
   */
  async #foldFlags(): Promise<Words> {
    const { core, line } = this.#transfers
    const seed = this.#isServer ? randomBytes(SEED_BYTES) : await line.receive(SEED_BYTES)
    if (this.#isServer) await line.send(seed)
    const flags = joinWords(this.#flags.splice(0))
    return core.call((frame) => {
      const sum = secretIn(frame, new BigInt64Array(2))
      frame.wasm.flags_add_parities(sum, secretIn(frame, flags), flags.length, frame.copyIn(seed))
      return wordsAt(frame, sum, 2)
    })
  }
}
