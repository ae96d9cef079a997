// One way of running a service, as both sides must know it.
import type { Estimate } from '../../analysis/ckks-error.js'
import { isNttPrime } from '../../analysis/primes.js'
import {
  type KeptBits,
  MOST_KEPT_BITS,
  type RingParameters,
} from '../../analysis/ring-parameters.js'
import type { Ports } from '../../compiler/executable.js'
import type { ByteReader, ByteWriter } from '../../runtime/bytes.js'

const SCHEMES = ['bfv', 'ckks'] as const
const MAX_MODULI = 32
/** A scaled value stays within doubles, and takes a bounded number of limbs. */
const MAX_SCALED = 2 ** 1000

/** BFV sends this much for each plaintext modulus. */
interface Traffic {
  readonly inputs: Ports
  readonly outputs: Ports
  readonly replyBits: KeptBits
}

export interface ExactMode extends Traffic {
  readonly scheme: 'bfv'
  readonly plainModuli: readonly number[]
  readonly noiseBudget: number
}

export interface RealMode extends Traffic {
  readonly scheme: 'ckks'
  /** One for each ciphertext. */
  readonly inputMagnitudes: Float64Array
  readonly inputScales: Float64Array
  readonly outputScales: Float64Array
  /** Holds for every slot of a reply. */
  readonly estimate: Estimate
}

export type Mode = ExactMode | RealMode

/** A lane is one run of the program: BFV has one for each plaintext modulus. */
export function laneCount(mode: Mode): number {
  return mode.scheme === 'bfv' ? mode.plainModuli.length : 1
}

export function slotCount({ degree }: RingParameters, { scheme }: Pick<Mode, 'scheme'>): number {
  return scheme === 'bfv' ? degree : degree / 2
}

export function writeMode(writer: ByteWriter, mode: Mode): void {
  writer.u8(SCHEMES.indexOf(mode.scheme)).u8(mode.replyBits[0]).u8(mode.replyBits[1])
  for (const { count, level } of [mode.inputs, mode.outputs]) writer.u32(count).u8(level)
  if (mode.scheme === 'bfv') {
    writer.i32Array(Int32Array.from(mode.plainModuli)).f64(mode.noiseBudget)
  } else {
    writer.f64Array(mode.inputMagnitudes).f64Array(mode.inputScales).f64Array(mode.outputScales)
    writer.f64(mode.estimate.magnitude).f64(mode.estimate.error)
  }
}

export function readMode(reader: ByteReader, ring: RingParameters): Mode {
  const scheme = SCHEMES[reader.u8()]
  reader.expect(scheme !== undefined, 'its scheme is unknown')
  const replyBits = [reader.u8(), reader.u8()] as const
  reader.expect(
    replyBits.every((bits) => bits >= 1 && bits <= MOST_KEPT_BITS),
    'its replies keep an invalid number of bits',
  )
  const readPorts = (): Ports => {
    const [count, level] = [reader.u32(), reader.u8()]
    reader.expect(count >= 1 && level >= 1 && level <= ring.primes.length, 'a level is invalid')
    return { count, level }
  }
  const traffic = { replyBits, inputs: readPorts(), outputs: readPorts() }
  return scheme === 'bfv' ? readExact(reader, ring, traffic) : readReal(reader, traffic)
}

function readExact(reader: ByteReader, ring: RingParameters, traffic: Traffic): ExactMode {
  const plainModuli = [...reader.i32Array()]
  reader.expect(
    plainModuli.length >= 1 &&
      plainModuli.length <= MAX_MODULI &&
      new Set(plainModuli).size === plainModuli.length &&
      plainModuli.every((prime) => isNttPrime(prime, ring.degree) && !ring.primes.includes(prime)),
    'its plaintext moduli are invalid',
  )
  return { scheme: 'bfv', ...traffic, plainModuli, noiseBudget: reader.f64() }
}

function readReal(reader: ByteReader, traffic: Traffic): RealMode {
  const inputMagnitudes = reader.f64Array()
  const [inputScales, outputScales] = [reader.f64Array(), reader.f64Array()]
  const estimate = { magnitude: reader.f64(), error: reader.f64() }
  const isSize = (value: number): boolean => value >= 0 && value < MAX_SCALED
  reader.expect(
    inputMagnitudes.length === traffic.inputs.count &&
      inputScales.length === traffic.inputs.count &&
      outputScales.length === traffic.outputs.count &&
      [estimate.magnitude, estimate.error].every(isSize) &&
      inputScales.every((scale, i) => scale > 0 && isSize(scale * inputMagnitudes[i])) &&
      outputScales.every((scale) => scale > 0 && isSize(scale)),
    'its scales are invalid',
  )
  return { scheme: 'ckks', ...traffic, inputMagnitudes, inputScales, outputScales, estimate }
}
