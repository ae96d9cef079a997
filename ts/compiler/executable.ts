import type { ByteReader, ByteWriter } from '../runtime/bytes.js'
import type { SlotVector } from './slot-program.js'

/** In the order of cpp/program/program.h, which describes each. Service files store the index. */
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
] as const
export type Operation = (typeof OPERATIONS)[number]

/** Each term has a source and an argument. A rotation's argument is the rotation itself. */
export interface Instruction {
  readonly op: Operation
  /** Of the result, and of the sources too unless primes are dropped. */
  readonly level: number
  readonly sources: Int32Array
  readonly arguments: Float64Array
}

/** A slot program with levels, masks and outputs made explicit. It suits any plaintext modulus. */
export interface Executable {
  readonly instructions: readonly Instruction[]
  readonly vectors: readonly SlotVector[]
}

/** The ciphertexts on one side of a program. */
export interface Ports {
  readonly count: number
  readonly level: number
}

/** The distinct rotations, which each need a key. */
export function rotationsOf({ instructions }: Executable): number[] {
  const rotations = instructions.filter(({ op }) => op === 'rotate')
  return [...new Set(rotations.map((instruction) => instruction.arguments[0]))]
}

export function multiplies({ instructions }: Executable): boolean {
  return instructions.some(({ op }) => op === 'multiply')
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
export function readExecutable(
  reader: ByteReader,
  degree: number,
  inputs: Ports,
  outputs: Ports,
): Executable {
  const instructions = reader.list(() => ({
    op: OPERATIONS[reader.u8()],
    level: reader.u8(),
    sources: reader.i32Array(),
    arguments: reader.f64Array(),
  }))
  const vectors = reader.list(() => ({ slots: reader.i32Array(), values: reader.f64Array() }))
  const executable = { instructions, vectors }
  for (const { slots, values } of vectors) {
    const fits = slots.length === values.length && slots.every(below(degree))
    reader.expect(fits && values.every(Number.isInteger), 'a plaintext vector is invalid')
  }
  instructions.forEach((instruction, index) => {
    const isValid =
      hasValidSources(instruction, index, instructions, inputs) &&
      hasValidArguments(instruction, executable, degree, inputs, outputs)
    reader.expect(isValid, `step ${index} of its program is invalid`)
  })
  const written = instructions.filter(({ op }) => op === 'output').map((each) => each.arguments[0])
  reader.expect(new Set(written).size === outputs.count, 'its program leaves an output out')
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
  const isDot = op === 'dotVectors' || op === 'dotScalars'
  const termCount = op === 'add' || op === 'multiply' ? 2 : 1
  if (isDot ? sources.length === 0 : sources.length !== termCount) return false
  if (op === 'input') return level === inputs.level
  return sources.every((source) => {
    if (!below(index)(source) || instructions[source].op === 'output') return false
    const from = instructions[source].level
    return op === 'dropPrimes' ? level >= 1 && level < from : level === from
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
    default:
      return OPERATIONS.includes(instruction.op)
  }
}
