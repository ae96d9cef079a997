// The two schemes behind one face. A lane is one run of a program: BFV has one for each plaintext
// modulus, and CKKS has one.
import { centredResidue, crtBasisOf, exactProductOf } from '../../analysis/primes.js'
import type { Frame } from '../../runtime/core.js'
import type { Handle, Pointer, ProgramRun } from '../../runtime/core-exports.js'
import type { Region } from '../../runtime/threads/job.js'
import { Scheme as Bfv } from '../../schemes/bfv/scheme.js'
import { Scheme as Ckks } from '../../schemes/ckks/scheme.js'
import type { Pair, Ring } from '../../schemes/rlwe/ring.js'
import type { Secret } from '../../schemes/rlwe/secret.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import type { Contract } from './contract.js'
import type { ExactMode, Mode, RealMode } from './mode.js'

/** Integers may be of either type, and reals are numbers. */
export type Value = number | bigint

export interface Lane {
  readonly plainModulus: number | undefined
  /** `input` and `output` count the ciphertexts of a run. Encryption packs, and can be part of a job. */
  encrypt(frame: Frame, input: number, valueAt: (slot: number) => Value, secret: Secret): Region
  decrypt(output: number, pair: Pair, secret: Secret): number[]
  /** False if an input is malformed. */
  run(frame: Frame, run: ProgramRun, hasSeeds: boolean): boolean
}

export function lanesOf(ring: Ring, mode: Mode): Lane[] {
  if (mode.scheme === 'ckks') return [realLane(new Ckks(ring), mode)]
  return mode.plainModuli.map((modulus) => exactLane(new Bfv(ring, modulus, 'slots'), mode))
}

/** A function from an output's value in each lane to the output: a bigint in BFV. */
export function joinerOf(mode: Mode): (values: readonly number[]) => Value {
  if (mode.scheme === 'ckks') return ([value]) => value
  const product = exactProductOf(mode.plainModuli)
  const basis = crtBasisOf(mode.plainModuli)
  return (residues) => {
    const sum = residues.reduce((total, residue, i) => total + BigInt(residue) * basis[i], 0n)
    const value = ((sum % product) + product) % product
    return 2n * value > product ? value - product : value
  }
}

/** Lends `use` a value for each slot as words, and wipes them afterwards. */
export function withSlots<Result>(
  { plainModulus, ring }: Bfv,
  valueAt: (slot: number) => Value,
  use: (words: Int32Array) => Result,
): Result {
  const toWord = (value: Value): number => {
    if (typeof value === 'bigint') return Number(value % BigInt(plainModulus))
    // The core reduces any word, so only wider values need a division here.
    return (value | 0) === value ? value : centredResidue(value, plainModulus)
  }
  const words = new Int32Array(ring.degree)
  for (let slot = 0; slot < words.length; slot++) words[slot] = toWord(valueAt(slot))
  const result = use(words)
  words.fill(0)
  return result
}

/** An output is the sum of its slots, which are masked with shares of zero. */
export function sumPacked(
  { packed, outputSize }: Contract,
  decrypted: readonly number[][][],
): Value[] {
  const sums = Array.from({ length: outputSize }, () => decrypted.map(() => 0))
  decrypted.forEach((ciphertexts, lane) => {
    packed.outputMap.forEach((map, ciphertext) => {
      map.forEach((element, slot) => {
        if (element >= 0) sums[element][lane] += ciphertexts[ciphertext][slot]
      })
    })
  })
  return sums.map(joinerOf(packed))
}

function exactLane(scheme: Bfv, { inputs }: ExactMode): Lane {
  // Under a joint key, inputs are sums, which have no seeds.
  const isJoint = scheme.ring.parameters.parties !== undefined
  return {
    plainModulus: scheme.plainModulus,
    encrypt: (frame, _, valueAt, secret) => {
      const plaintext = withSlots(scheme, valueAt, (words) => scheme.encode(frame, words))
      const space = frame.use(scheme.space)
      return packed(frame, secret, inputs.level, (out, ring, ...secrets) =>
        frame.wasm.bfv_encrypt_secret(out, ring, inputs.level, space, plaintext, ...secrets),
      )
    },
    decrypt: (_, pair, secret) => scheme.decrypt(pair, secret),
    run: (frame, run, hasSeeds) =>
      frame.wasm.bfv_run_program(
        ...run,
        frame.use(scheme.space),
        frame.use(scheme.auxiliary),
        Number(isJoint || !hasSeeds),
      ) === 1,
  }
}

function realLane(scheme: Ckks, mode: RealMode): Lane {
  return {
    plainModulus: undefined,
    encrypt: (frame, input, valueAt, secret) => {
      const { level } = mode.inputs
      const scale = mode.inputScales[input]
      const values = new Float64Array(scheme.slots)
      for (let slot = 0; slot < values.length; slot++) values[slot] = Number(valueAt(slot))
      const reals = { values, magnitude: mode.inputMagnitudes[input] }
      const [limbs, count] = scheme.encode(frame, reals, scale)
      values.fill(0)
      return packed(frame, secret, level, (out, ring, ...secrets) =>
        frame.wasm.rlwe_encrypt_secret(out, ring, level, limbs, count, ...secrets),
      )
    },
    decrypt: (output, pair, secret) =>
      scheme.decrypt(pair, secret, mode.outputScales[output], mode.estimate),
    run: (frame, run, hasSeeds) =>
      frame.wasm.ckks_run_program(...run, frame.use(scheme.encoder), Number(!hasSeeds)) === 1,
  }
}

/** The bytes of the seeded ciphertext that `encrypt` writes. It never leaves the core unpacked. */
function packed(
  frame: Frame,
  secret: Secret,
  level: number,
  encrypt: (out: Pointer, ring: Handle, key: Handle, maskSeed: Pointer, noiseSeed: Pointer) => void,
): Region {
  const { ring } = secret
  const bytes = ciphertextBytes(ring.parameters, level, true)
  const [out, pointer] = [frame.allocate(8 * level * ring.degree), frame.allocate(bytes)]
  const maskSeed = frame.freshSeed()
  encrypt(out, frame.use(ring), secret.handle(frame), maskSeed, frame.freshSeed())
  frame.wasm.ciphertext_pack(pointer, frame.use(ring), level, out, maskSeed)
  return { pointer, bytes }
}
