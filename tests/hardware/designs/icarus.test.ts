// The slowest of the designs' tests, in a file of their own so that they run beside the others.
import * as hardware from 'cipherloom/hardware'
import { expect, test } from 'vitest'
import { benchOf, runIcarus } from '../../../scripts/icarus.mjs'

test.each(hardware.designNames)(
  '%s matches the software, and Icarus in every cycle',
  async (name) => {
    const design = hardware.getDesign(name)
    const run = await hardware.runDesign(design, {
      record: { cycles: name.startsWith('karatsuba') ? 1000 : 700_000 },
    })
    expect(
      run.checks.filter(({ compared, mismatches }) => compared === 0 || mismatches > 0),
    ).toEqual([])
    expect(run.circuit.warnings).toEqual([])
    expect(run.recording?.cycles).toBe(run.circuit.cycles)

    const { outputs } = await runIcarus(benchOf(design, run))
    for (const [port, { after }] of Object.entries(outputs)) {
      const ours = run.recording?.values(port, 'after') ?? []
      expect(after).toHaveLength(ours.length)
      // Icarus shows x until a pipeline or a memory is filled.
      const known = after.flatMap((bits, cycle) => (bits.includes('x') ? [] : cycle))
      expect(known.length).toBeGreaterThanOrEqual(Math.min(128, ours.length))
      expect(ours.length - known.length).toBeLessThanOrEqual(3 * 1024 + 1)
      expect(known.find((cycle) => BigInt(`0b${after[cycle]}`) !== ours[cycle])).toBeUndefined()
    }
  },
)
