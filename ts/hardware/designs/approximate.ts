// Approximate decryption of Lindner-Peikert ciphertexts, and the products within it.
import { latticeFields, maskCode } from '../../analysis/lwe/core-fields.js'
import { PARAMETER_SETS } from '../../analysis/lwe/parameter-sets.js'
import { checkInteger } from '../../runtime/arguments.js'
import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import {
  type Bench,
  bytesFrom,
  compare,
  type Outcome,
  signAndMagnitude,
  toHex,
  unpack,
  wordsFrom,
} from './workload.js'

const MESSAGE_BITS = 8
const CIPHERTEXTS = 4

interface Decryption {
  readonly mask: readonly number[]
  readonly body: number
  readonly secret: Int32Array
  /** By the core, after compressing the ciphertext. */
  readonly bit: number
  readonly phase: number
}

function shapeOf({ WIDTH, KEPT = WIDTH, ROUND = 0 }: Bench['parameters']) {
  const width = checkInteger(WIDTH, 'WIDTH', 8, 48)
  const kept = checkInteger(KEPT, 'KEPT', 2, width)
  const method = kept === width ? 'exact' : ROUND ? 'round' : 'drum'
  return { width, kept, method, droppedBits: width - kept } as const
}

/** Up to 12 bits the lattice is Lindner and Peikert's, and beyond that, that of Bian's GSW. */
function decryptInCore({ core, parameters, seedFor }: Bench): Decryption[] {
  const { width, method, droppedBits } = shapeOf(parameters)
  const q = 2 ** width
  const { n, noise } = PARAMETER_SETS[width <= 12 ? 'LP' : 'GSW']
  const code = maskCode({ method, droppedBits })
  return core.call((frame) => {
    const { wasm } = frame
    const lattice = frame.copyIn(latticeFields({ n, q, noise }))
    const [secretSeed, maskSeed, errorSeed] = ['secret', 'public', 'error'].map((purpose) =>
      frame.copyIn(seedFor(purpose)),
    )
    const secretKey = frame.use({
      bytes: 0,
      create: () => wasm.lwe_secret_create(lattice, MESSAGE_BITS, secretSeed),
    })
    const secrets = wordsFrom(frame, MESSAGE_BITS * n, (out) =>
      wasm.lwe_secret_read(out, secretKey),
    )
    const keyBytes = frame.allocate(8 * MESSAGE_BITS * n)
    wasm.lwe_public_generate(keyBytes, lattice, secretKey, maskSeed, errorSeed)
    const publicKey = frame.use({
      bytes: 4 * n * n,
      create: () => wasm.lwe_public_create(lattice, MESSAGE_BITS, maskSeed, keyBytes),
    })

    return Array.from({ length: CIPHERTEXTS }, (_, at) => {
      const message = frame.copyIn(
        Uint8Array.from(unpack(seedFor(`message ${at}`), MESSAGE_BITS, 1)),
      )
      const exact = sampleFrom(frame, n, (out) =>
        wasm.lp_encrypt(
          out,
          lattice,
          publicKey,
          message,
          MESSAGE_BITS,
          frame.copyIn(seedFor(`encryption ${at}`)),
        ),
      )
      const small = sampleFrom(frame, n, (out) =>
        wasm.lwe_compress(out, lattice, frame.copyIn(exact), MESSAGE_BITS, ...code),
      )
      const decrypted = new Float64Array(
        bytesFrom(frame, 16 * MESSAGE_BITS, (out) =>
          wasm.lwe_decrypt(
            out,
            secretKey,
            q / 2,
            1,
            lattice,
            frame.copyIn(small),
            small.length,
            MESSAGE_BITS,
            ...code,
          ),
        ).buffer,
      )
      const residues = unpack(exact, n + MESSAGE_BITS, width)
      return residues.slice(n).map((body, column) => ({
        mask: residues.slice(0, n),
        body,
        secret: secrets.subarray(column * n, (column + 1) * n),
        bit: decrypted[column],
        phase: ((decrypted[column] * q) / 2 + decrypted[MESSAGE_BITS + column] + q) % q,
      }))
    }).flat()
  })
}

function sampleFrom(frame: Frame, n: number, write: (out: Pointer) => number): Uint8Array {
  const out = frame.allocate(8 * (n + MESSAGE_BITS))
  const length = write(out)
  return frame.bytes(out, length).slice()
}

export function runDecryptor(bench: Bench): Outcome {
  const { circuit, parameters } = bench
  const decryptions = decryptInCore(bench)
  const largest = decryptions.reduce(
    (most, { secret }) => Math.max(most, ...secret.map(Math.abs)),
    0,
  )
  const secretWidth = checkInteger(
    parameters.SECRET_WIDTH,
    'SECRET_WIDTH',
    largest.toString(2).length,
    48,
  )
  const started = circuit.cycles
  const results = decryptions.map(({ mask, body, secret }) => {
    circuit.set('is_body_i', 1)
    circuit.set('coefficient_i', body)
    circuit.tick()
    circuit.set('is_body_i', 0)
    mask.forEach((coefficient, at) => {
      circuit.set('coefficient_i', coefficient)
      circuit.set('secret_i', signAndMagnitude(secret[at], secretWidth))
      circuit.tick()
    })
    return { phase: circuit.get('phase_o'), bit: circuit.get('bit_o') }
  })
  const check = (name: string, field: 'phase' | 'bit') =>
    compare(
      name,
      results.map((result) => result[field]),
      decryptions.map((expected) => expected[field]),
    )
  return {
    cycles: circuit.cycles - started,
    result: toHex([results.reduce((bits, { bit }) => 2n * bits + bit, 0n)], results.length / 4),
    checks: [check('Inner products', 'phase'), check('Decrypted bits', 'bit')],
  }
}

/** Each multiplier gets the same pairs: a mask's coefficient, and the magnitude of the secret's. */
export function runMultiplier(bench: Bench, kind: 'full' | 'drum' | 'small-secret'): Outcome {
  const { circuit, parameters } = bench
  const { width, kept, method, droppedBits } = shapeOf(parameters)
  const approximate = (x: bigint) => {
    const shift = BigInt(
      method === 'round' ? droppedBits : Math.max(0, x.toString(2).length - kept),
    )
    if (shift === 0n) return x
    return (method === 'round' ? ((x >> (shift - 1n)) + 1n) >> 1n : (x >> shift) | 1n) << shift
  }
  const pairs = decryptInCore(bench)
    .filter((_, at) => at % MESSAGE_BITS === 0)
    .flatMap(({ mask, secret }) => mask.map((a, at) => [BigInt(a), BigInt(Math.abs(secret[at]))]))
  const products = pairs.map(([a, b]) => {
    circuit.set('a_i', a)
    circuit.set('b_i', b)
    circuit.tick()
    return circuit.get('product_o')
  })
  const expected = pairs.map(([a, b]) =>
    kind === 'small-secret'
      ? BigInt.asUintN(width, approximate(a) * b)
      : approximate(a) * approximate(b),
  )
  const total = products.reduce((sum, product) => sum + product)
  return {
    cycles: pairs.length,
    result: toHex([total], 1),
    checks: [compare('Products', products, expected)],
  }
}
