// Runs a circuit and Icarus on the same random inputs.
import type { Circuit } from 'cipherloom/hardware'
import { runIcarus } from '../../../scripts/icarus.mjs'
import { Random } from '../../support/random.js'
import { cornerValue } from './random-module.js'

export interface Comparison {
  /** The first of each output. */
  readonly differences: string[]
  readonly bits: number
  /** Those for which Icarus has no x. */
  readonly compared: number
}

type Subject = Pick<Circuit, 'top' | 'clock' | 'ports' | 'set' | 'tick'> & {
  record(): Pick<ReturnType<Circuit['record']>, 'values'>
}

export async function compareWithIcarus(
  circuit: Subject,
  files: Readonly<Record<string, string>>,
  { seed = 0, cycles = 100 } = {},
): Promise<Comparison> {
  const random = new Random(seed)
  const { top, clock, ports } = circuit
  const inputs = ports
    .filter(({ name, direction }) => direction === 'input' && name !== clock)
    .map(
      ({ name, width }) =>
        [name, Array.from({ length: cycles }, () => cornerValue(random, width))] as const,
    )
  const bench = { files, top, clock, ports, cycles, inputs: Object.fromEntries(inputs) }
  const { outputs } = await runIcarus(bench)
  const recording = circuit.record()
  for (let cycle = 0; cycle < cycles; cycle++) {
    for (const [name, values] of inputs) circuit.set(name, values[cycle])
    circuit.tick()
  }

  const differences = new Map<string, string>()
  let [bits, compared] = [0, 0]
  for (const [name, expected] of Object.entries(outputs)) {
    for (const edge of ['before', 'after'] as const) {
      const ours = recording.values(name, edge)
      expected[edge].forEach((theirs, cycle) => {
        const digits = ours[cycle].toString(2).padStart(theirs.length, '0')
        bits += theirs.length
        compared += theirs.replace(/[xz]/g, '').length
        const agrees =
          digits === theirs ||
          (digits.length === theirs.length &&
            [...theirs].every((digit, at) => digit === digits[at] || 'xz'.includes(digit)))
        if (!agrees && !differences.has(name))
          differences.set(name, `${name} ${edge} edge ${cycle} is ${digits}, not ${theirs}`)
      })
    }
  }
  return { differences: [...differences.values()], bits, compared }
}
