import { readFileSync } from 'node:fs'
import * as hardware from 'cipherloom/hardware'
import { describe, expect, test } from 'vitest'
import { fingerprintOf } from '../../../scripts/synthesize-large.mjs'
import { failure } from '../../support/errors.js'

const changed = (name: hardware.DesignName, parameters: Record<string, number>) => {
  const design = hardware.getDesign(name)
  return { ...design, parameters: { ...design.parameters, ...parameters } }
}

function edited(name: hardware.DesignName, file: string, from: string, to: string) {
  const design = hardware.getDesign(name)
  expect(design.files[file]).toContain(from)
  return { ...design, files: { ...design.files, [file]: design.files[file].replace(from, to) } }
}

describe('cycle counts', () => {
  test.each([
    ['filianore-i', {}, 614_384],
    ['filianore-ii', {}, 471_390],
    // The published count adds one column of E, and there are eight.
    ['filianore-rec', { LANES: 1 }, 4_572_912 + 7 * 752],
    ['filianore-rec', {}, (4_572_912 + 7 * 752) / 8],
    // Six commands, each with one cycle to start and four to drain.
    ['r-filianore', {}, 19_456 + 6 * 5],
    // The last of 128 pairs takes 9 LEVELS + 5 cycles.
    ['karatsuba-256', {}, 127 + 32],
  ] as const)('%s with %o takes %i', async (name, parameters, cycles) => {
    expect(await hardware.runDesign(changed(name, parameters), { seed: 7 })).toMatchObject({
      cycles,
      matches: true,
    })
  })
})

test('the decryption unit matches the core for every approximation', async () => {
  const phases = new Set<string>()
  for (const ROUND of [0, 1]) {
    for (let KEPT = 2; KEPT <= 12; KEPT++) {
      const run = await hardware.runDesign(changed('decryptor-12', { KEPT, ROUND }))
      expect([KEPT, ROUND, run.matches]).toEqual([KEPT, ROUND, true])
      phases.add(String(run.circuit.get('phase_o')))
    }
  }
  expect(phases.size).toBeGreaterThan(15)
})

test('a seed picks the key', async () => {
  const keys = []
  for (const seed of [1, 2, 1])
    keys.push((await hardware.runDesign(hardware.getDesign('filianore-ii'), { seed })).result)
  expect(keys[0]).toMatch(/^[\da-f]{64}$/)
  expect(keys.map((key) => key === keys[0])).toEqual([true, false, true])
})

test.each([
  ['filianore-ii', 'filianore_multiplier.sv', 'upper + lower', 'upper | lower'],
  ['r-filianore', 'r_filianore_unit.sv', '3186', '3187'],
  ['decryptor-12', 'drum_encoder.sv', "| KEPT'(shift_o != 0)", ''],
  ['drum-31', 'drum_multiplier.sv', '<< shift', '<< a_shift + 1'],
  ['karatsuba-64', 'karatsuba_montgomery.sv', 't_low != 0', "1'b0"],
  ['karatsuba-64', 'karatsuba_montgomery.sv', 'valid_q[LATENCY-1]', "1'b0"],
] as const)('a fault put into %s (%s) is found', async (name, file, from, to) => {
  const { matches, checks } = await hardware.runDesign(edited(name, file, from, to))
  expect(matches).toBe(false)
  expect(checks[0].firstMismatch?.circuit).not.toBe(checks[0].firstMismatch?.expected)
})

test('a controller that never finishes, and parameters that the workload lacks, are errors', async () => {
  const stuck = edited('r-filianore', 'r_filianore.sv', 'active || in_flight_q != 0', "1'b1")
  await expect(hardware.runDesign(stuck)).rejects.toThrow(failure('UNSUPPORTED_CIRCUIT', /busy_o/))
  for (const [name, parameters, message] of [
    ['filianore-rec', { LANES: 3 }, /LANES/],
    ['decryptor-12', { SECRET_WIDTH: 2 }, /SECRET_WIDTH/],
  ] as const) {
    await expect(hardware.runDesign(changed(name, parameters))).rejects.toThrow(
      failure('INVALID_ARGUMENT', message),
    )
  }
  expect(() => hardware.getDesign('frodo' as never)).toThrow(
    failure('INVALID_ARGUMENT', /filianore-i/),
  )
})

test.each([
  ['filianore-i', 'sum_o', 8192],
  ['small-secret-31', 'product_o', 4096],
  ['karatsuba-64', 'product_o', 128 - 15],
] as const)('the gates of %s repeat its workload', async (name, port, cycles) => {
  const design = hardware.getDesign(name)
  const { activity } = await hardware.synthesizeDesign(design)
  const { recording } = await hardware.runDesign(design, {
    record: { cycles: activity?.outputs[port].length },
  })
  expect(activity).toMatchObject({ cycles, outputs: { [port]: recording?.values(port) } })
  expect(activity?.togglesPerCycle).toBeGreaterThan(100)
})

test("R-Filianore's arithmetic is measured alone, while it is busy", async () => {
  const { top, activity } = await hardware.synthesizeDesign(hardware.getDesign('r-filianore'))
  expect([top, activity?.cycles]).toEqual(['r_filianore_unit', 19_456 + 6 * 4])
})

test('the precomputed figures are those of the Verilog as it is; if not, run scripts/synthesize-large.mjs', () => {
  const stored = JSON.parse(readFileSync('web/hardware/precomputed.json', 'utf8'))
  for (const width of [256, 512, 1024, 2048] as const) {
    const name = `karatsuba-${width}` as const
    expect(stored[name].fingerprint).toBe(fingerprintOf(hardware.getDesign(name)))
  }
})
