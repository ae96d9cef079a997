import { centredResidue } from '../analysis/primes.js'
import { type Executable, OPERATIONS } from './executable.js'

/**
 * The words that cpp/program/program.h reads, for one plaintext modulus. `keyIndex` gives the
 * position of a rotation's key among those passed to the run; rotation 0 asks for the
 * relinearization key.
 */
export function toMachineCode(
  { instructions, vectors }: Executable,
  plainModulus: number,
  keyIndex: (rotation: number) => number,
): Int32Array {
  const code = [instructions.length]
  for (const { op, level, sources, arguments: given } of instructions) {
    code.push(OPERATIONS.indexOf(op), level, sources.length)
    sources.forEach((source, term) => {
      let argument = given[term]
      if (op === 'rotate') argument = keyIndex(argument)
      if (op === 'multiply') argument = keyIndex(0)
      if (op === 'dotScalars' || op === 'addScalar')
        argument = centredResidue(argument, plainModulus)
      code.push(source, argument)
    })
  }
  // A mask's vector numbers groups of slots, and must not be reduced.
  const masks = new Set(
    instructions.filter(({ op }) => op === 'mask').map((each) => each.arguments[0]),
  )
  code.push(vectors.length)
  vectors.forEach(({ slots, values }, index) => {
    code.push(slots.length)
    slots.forEach((slot, entry) => {
      code.push(
        slot,
        masks.has(index) ? values[entry] : centredResidue(values[entry], plainModulus),
      )
    })
  })
  return Int32Array.from(code)
}
