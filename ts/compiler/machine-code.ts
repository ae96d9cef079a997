import { centredResidue } from '../analysis/primes.js'
import { type Executable, OPERATIONS, type Operation } from './executable.js'
import { coefficientNamed, interpolate } from './interpolation.js'

/** The core sees a coefficient as the scalar that it is for the plaintext modulus. */
const CORE_OPERATION: Partial<Record<Operation, Operation>> = {
  dotCoefficients: 'dotScalars',
  addCoefficient: 'addScalar',
}

/**
 * The words that cpp/program/program.h reads: for one plaintext modulus in BFV, and without any in
 * CKKS. `keyIndex` gives the position of a rotation's key among those passed to the run; rotation 0
 * asks for the relinearization key.
 */
export function toMachineCode(
  { instructions, vectors }: Executable,
  plainModulus: number | undefined,
  keyIndex: (rotation: number) => number,
): Float64Array {
  const reduce = (value: number): number =>
    plainModulus ? centredResidue(value, plainModulus) : value
  const polynomials: number[][] = []
  const translate = (op: Operation, argument: number): number => {
    if (op === 'rotate') return keyIndex(argument)
    if (op === 'multiply') return keyIndex(0)
    if (op === 'dotScalars' || op === 'addScalar') return reduce(argument)
    if (!(op in CORE_OPERATION && plainModulus)) return argument
    const { table, power } = coefficientNamed(argument)
    polynomials[table] ??= interpolate(vectors[table].values, plainModulus)
    return polynomials[table][power]
  }

  const steps = [instructions.length]
  for (const { op, level, sources, arguments: given } of instructions) {
    steps.push(OPERATIONS.indexOf(CORE_OPERATION[op] ?? op), level, sources.length)
    for (const [term, source] of sources.entries()) steps.push(source, translate(op, given[term]))
  }
  steps.push(vectors.length)

  const code = new Float64Array(
    vectors.reduce((length, { slots }) => length + 1 + 2 * slots.length, steps.length),
  )
  code.set(steps)
  // A mask's vector numbers groups of slots, and must not be reduced.
  const masks = new Set(
    instructions.filter(({ op }) => op === 'mask').map((each) => each.arguments[0]),
  )
  let at = steps.length
  vectors.forEach(({ slots, values }, index) => {
    code[at] = slots.length
    code.set(slots, at + 1)
    code.set(masks.has(index) ? values : values.map(reduce), at + 1 + slots.length)
    at += 1 + 2 * slots.length
  })
  return code
}
