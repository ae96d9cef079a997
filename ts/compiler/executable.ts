import type { ByteReader, ByteWriter } from '../runtime/bytes.js'
import { coefficientNamed, MAX_TABLE } from './interpolation.js'
import type { SlotVector } from './slot-program.js'

/**
 * In the order of cpp/program/program.h, which describes all but the last two: those are resolved
 * before the core sees them. Service files store the index.
 */
export const OPERATIONS = [
  'input',
  'rotate',
  'add',
  'multiply',
  'dotVectors',
  'dotScalars',
  'addVector',
  'addScalar',
  'dropPrimes',
  'mask',
  'output',
  'truncate',
  'flood',
  'dotCoefficients',
  'addCoefficient',
] as const
export type Operation = (typeof OPERATIONS)[number]

const OTHER_SCHEME: Record<'bfv' | 'ckks', readonly Operation[]> = {
  bfv: ['truncate'],
  ckks: ['mask', 'flood', 'dotCoefficients', 'addCoefficient'],
}
const MAX_FLOOD_BITS = 868
/** Times the most primes, it is far within the core's 32-bit sizes. */
const MAX_TERMS = 2 ** 20

/** Each term has a source and an argument. A rotation's argument is the rotation itself. */
export interface Instruction {
  readonly op: Operation
  /** Of the result, and of the sources too unless primes are dropped. */
  readonly level: number
  readonly sources: Int32Array
  readonly arguments: Float64Array
}

/**
 * A slot program with levels, masks and outputs made explicit. One for BFV suits any plaintext
 * modulus; one for CKKS has its constants scaled.
 */
export interface Executable {
  readonly instructions: readonly Instruction[]
  readonly vectors: readonly SlotVector[]
}

/** The ciphertexts on one side of a program. */
export interface Ports {
  readonly count: number
  readonly level: number
}

/** What a stored program must agree with. */
export interface Interface {
  readonly scheme: 'bfv' | 'ckks'
  readonly inputs: Ports
  readonly outputs: Ports
}

/** The distinct rotations, which each need a key. */
export function rotationsOf({ instructions }: Executable): number[] {
  const rotations = instructions.filter(({ op }) => op === 'rotate')
  return [...new Set(rotations.map((instruction) => instruction.arguments[0]))]
}

export function uses({ instructions }: Executable, operation: Operation): boolean {
  return instructions.some(({ op }) => op === operation)
}

export function writeExecutable(writer: ByteWriter, executable: Executable): void {
  writer.list(executable.instructions, (each) =>
    writer
      .u8(OPERATIONS.indexOf(each.op))
      .u8(each.level)
      .i32Array(each.sources)
      .f64Array(each.arguments),
  )
  writer.list(executable.vectors, ({ slots, values }) => writer.i32Array(slots).f64Array(values))
}

/** Checks all that the core assumes, so that a program that loads can't run out of bounds. */
export function readExecutable(reader: ByteReader, degree: number, ports: Interface): Executable {
  const { scheme, inputs, outputs } = ports
  const instructions = reader.list(() => ({
    op: OPERATIONS[reader.u8()],
    level: reader.u8(),
    sources: reader.i32Array(),
    arguments: reader.f64Array(),
  }))
  const vectors = reader.list(() => ({ slots: reader.i32Array(), values: reader.f64Array() }))
  const executable = { instructions, vectors }
  for (const { slots, values } of vectors) {
    const isExact = scheme === 'bfv'
    const fits = slots.length === values.length && slots.every(below(isExact ? degree : degree / 2))
    reader.expect(
      fits && values.every(isExact ? Number.isInteger : Number.isFinite),
      'a plaintext vector is invalid',
    )
  }
  instructions.forEach((instruction, index) => {
    const isValid =
      !OTHER_SCHEME[scheme].includes(instruction.op) &&
      hasValidSources(instruction, index, instructions, inputs) &&
      hasValidArguments(instruction, executable, degree, inputs, outputs)
    reader.expect(isValid, `step ${index} of its program is invalid`)
  })
  const written = instructions.filter(({ op }) => op === 'output').map((each) => each.arguments[0])
  reader.expect(
    written.length === outputs.count && written.every((output, i) => output === i),
    'its program leaves an output out',
  )
  return executable
}

const below =
  (limit: number) =>
  (value: number): boolean =>
    value >= 0 && value < limit

function hasValidSources(
  { op, level, sources }: Instruction,
  index: number,
  instructions: readonly Instruction[],
  inputs: Ports,
): boolean {
  const isDot = op === 'dotVectors' || op === 'dotScalars' || op === 'dotCoefficients'
  const termCount = op === 'add' || op === 'multiply' ? 2 : 1
  if (isDot ? sources.length === 0 || sources.length > MAX_TERMS : sources.length !== termCount)
    return false
  if (op === 'input') return level === inputs.level
  return sources.every((source) => {
    if (!below(index)(source) || instructions[source].op === 'output') return false
    const from = instructions[source].level
    return op === 'dropPrimes' || op === 'truncate' ? level >= 1 && level < from : level === from
  })
}

function hasValidArguments(
  instruction: Instruction,
  { vectors }: Executable,
  degree: number,
  inputs: Ports,
  outputs: Ports,
): boolean {
  const given = instruction.arguments
  if (given.length !== instruction.sources.length || !given.every(Number.isInteger)) return false
  switch (instruction.op) {
    case 'input':
      return given.every(below(inputs.count))
    case 'output':
      return given.every(below(outputs.count)) && instruction.level === outputs.level
    case 'rotate':
      return given[0] > 0 && given[0] < degree
    case 'dotVectors':
    case 'addVector':
      return given.every(below(vectors.length))
    case 'mask':
      // Groups are outputs, and there can't be more of those than slots in the reply.
      return vectors[given[0]]?.values.every(below(outputs.count * degree + 1)) ?? false
    case 'flood':
      return given.every(below(MAX_FLOOD_BITS))
    case 'dotCoefficients':
    case 'addCoefficient':
      return given.every((name) => {
        const { table, power } = coefficientNamed(name)
        const length = vectors[table]?.values.length ?? 0
        return name >= 0 && power < length && length <= MAX_TABLE
      })
    default:
      return OPERATIONS.includes(instruction.op)
  }
}
