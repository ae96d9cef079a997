// Alice's side of a Frodo exchange on Filianore: B = A S + E, and then B' S.
import { latticeFields } from '../../analysis/lwe/core-fields.js'
import { PARAMETER_SETS } from '../../analysis/lwe/parameter-sets.js'
import { modulusBits } from '../../analysis/lwe/scheme.js'
import { checkChoice } from '../../runtime/arguments.js'
import { exchangeInCore } from './exchange.js'
import {
  type Bench,
  compare,
  type Outcome,
  signAndMagnitude,
  toHex,
  unpack,
  wordsFrom,
} from './workload.js'

const SECRET_BITS = 4

export function runFrodo(bench: Bench, name: 'Frodo-Rec' | 'Frodo-I' | 'Frodo-II'): Outcome {
  const { circuit, core, parameters } = bench
  const set = PARAMETER_SETS[name]
  const { n, q, columns, entries, bitsPerEntry } = set
  const lanes = checkChoice(
    parameters.LANES ?? 1,
    'LANES',
    [1, 2, 4, 8].filter((count) => count <= columns),
  )
  const { aliceSeed, publicSeed, offer, answer, key } = exchangeInCore(bench, name)
  const [a, noise] = core.call((frame) => {
    const lattice = frame.copyIn(latticeFields(set))
    return [
      wordsFrom(frame, n * n, (out) =>
        frame.wasm.lwe_expand_matrix(out, lattice, frame.copyIn(publicSeed)),
      ),
      wordsFrom(frame, 2 * columns * n, (out) =>
        frame.wasm.frodo_exchange_noise(out, frame.copyIn(aliceSeed), lattice, columns),
      ),
    ]
  })
  const bits = modulusBits(q)
  const vectorBytes = Math.ceil((n * bits) / 8)
  const vectors = (bytes: Uint8Array, count: number) =>
    Array.from({ length: count }, (_, at) => unpack(bytes.subarray(at * vectorBytes), n, bits))
  const answerRows = vectors(answer, entries / columns)

  /** Entry i of `lanes` columns of S or E, side by side. */
  const sideBySide = (firstColumn: number) =>
    Uint32Array.from({ length: n }, (_, i) => {
      let word = 0
      for (let lane = 0; lane < lanes; lane++)
        word |=
          signAndMagnitude(noise[(firstColumn + lane) * n + i], SECRET_BITS - 1) <<
          (lane * SECRET_BITS)
      return word
    })
  const addTerm = (residue: number, small: number) => {
    circuit.set('a_i', residue)
    circuit.set('secret_i', small)
    circuit.tick()
  }
  const startProduct = (row: ArrayLike<number>, secret: Uint32Array) => {
    circuit.set('first_i', 1)
    addTerm(row[0], secret[0])
    circuit.set('first_i', 0)
    for (let i = 1; i < n; i++) addTerm(row[i], secret[i])
  }
  const width = parameters.WIDTH ?? bits
  const keepSums = (into: number[], first: number, stride: number) => {
    const sums = circuit.get('sum_o')
    for (let lane = 0; lane < lanes; lane++)
      into[first + lane * stride] = Number(BigInt.asUintN(bits, sums >> BigInt(lane * width)))
  }

  const started = circuit.cycles
  const [b, shared]: number[][] = [[], []]
  for (let column = 0; column < columns; column += lanes) {
    const [secret, error] = [sideBySide(column), sideBySide(columns + column)]
    for (let row = 0; row < n; row++) {
      startProduct(a.subarray(row * n, (row + 1) * n), secret)
      addTerm(1, error[row])
      keepSums(b, column * n + row, n)
    }
    answerRows.forEach((row, at) => {
      startProduct(row, secret)
      keepSums(shared, at * columns + column, 1)
    })
  }

  const hints = unpack(answer.subarray(answerRows.length * vectorBytes), entries, 1)
  const cells = 2 ** bitsPerEntry
  const keyParts = shared.map(
    (w, at) => Math.round((w * cells) / q + (hints[at] ? 0.25 : -0.25)) & (cells - 1),
  )
  const perByte = 8 / bitsPerEntry
  const keyBytes = key.map((_, at) =>
    keyParts
      .slice(at * perByte, (at + 1) * perByte)
      .reduceRight((byte, part) => byte * cells + part, 0),
  )
  return {
    cycles: circuit.cycles - started,
    result: toHex(keyBytes, 2),
    checks: [
      compare("Alice's message A S + E", b, vectors(offer, columns).flat()),
      compare("Bytes of Bob's key", keyBytes, key),
    ],
  }
}
