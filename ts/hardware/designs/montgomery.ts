// Products of residues modulo a square, as when Paillier ciphertexts are added.
import { checkInteger } from '../../runtime/arguments.js'
import { type Bench, compare, type Outcome, toHex } from './workload.js'

/** More than the longest pipeline holds, so that activity can be measured while it is full. */
export const PAIRS = 128
/** An edited pipeline may never answer. */
const MOST_WAIT = 1000

export function runMontgomery({ circuit, parameters, seedFor }: Bench): Outcome {
  const width = checkInteger(parameters.WIDTH, 'WIDTH', 8, 8192)
  const random = (purpose: string, bits: number) => {
    const seeds = Array.from({ length: Math.ceil(bits / 256) }, (_, at) =>
      toHex(seedFor(`${purpose} ${at}`), 2),
    )
    return BigInt.asUintN(bits, BigInt(`0x${seeds.join('')}`))
  }
  const half = width >> 1
  const modulus = (random('modulus', half) | (3n << BigInt(half - 2)) | 1n) ** 2n
  const pairs = Array.from({ length: PAIRS }, (_, at) =>
    ['a', 'b'].map((name) => random(`${name} ${at}`, width + 64) % modulus),
  )

  circuit.set('modulus_i', modulus)
  circuit.set('inverse_i', negativeInverse(modulus, width))
  circuit.set('reset_i', 1)
  circuit.tick()
  circuit.set('reset_i', 0)
  const products: bigint[] = []
  let cycles = 0
  for (; products.length < PAIRS && cycles < PAIRS + MOST_WAIT; cycles++) {
    const [a, b] = pairs[Math.min(cycles, PAIRS - 1)]
    circuit.set('valid_i', Number(cycles < PAIRS))
    circuit.set('a_i', a)
    circuit.set('b_i', b)
    circuit.tick()
    if (circuit.get('valid_o')) products.push(circuit.get('product_o'))
  }
  const expected = pairs.map(([a, b]) => halved((a * b) % modulus, width, modulus))
  return {
    cycles,
    result: toHex(products.slice(-1), 1),
    checks: [compare('Products a b / R', products, expected)],
  }
}

/** Newton's iteration doubles the correct bits at each step. */
function negativeInverse(odd: bigint, width: number): bigint {
  let inverse = 1n
  for (let bits = 1; bits < width; bits *= 2)
    inverse = BigInt.asUintN(width, inverse * (2n - odd * inverse))
  return BigInt.asUintN(width, -inverse)
}

/** x / 2^times, a bit at a time, which shares nothing with the circuit's method. */
function halved(x: bigint, times: number, modulus: bigint): bigint {
  let rest = x
  for (let step = 0; step < times; step++) rest = (rest & 1n ? rest + modulus : rest) >> 1n
  return rest
}
