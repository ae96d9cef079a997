// CIPHERLOOM_VERILOG_SEEDS=200 runs a longer campaign.
import { describe, expect, test } from 'vitest'
import { Circuit } from '../../../ts/hardware/simulator/circuit.js'
import { MEMORY_TYPES } from '../../../ts/hardware/simulator/memories.js'
import { OPERATOR_TYPES } from '../../../ts/hardware/simulator/operators.js'
import { REGISTER_TYPES } from '../../../ts/hardware/simulator/registers.js'
import { elaborate } from '../../../ts/hardware/simulator/simulate.js'
import type { NetlistCell } from '../../../ts/hardware/yosys/netlist.js'
import { compareWithIcarus } from './against-icarus.js'
import { randomVerilog } from './random-verilog.js'

const SEEDS = Array.from(
  { length: Number(process.env.CIPHERLOOM_VERILOG_SEEDS ?? 6) },
  (_, at) => at,
)
/** The cells whose result depends on the sign of their operands. */
const SIGNED =
  'neg not and or xor xnor add sub mul div mod pow shl sshl shr sshr lt le gt ge eq eqx ne nex'
    .split(' ')
    .map((name) => `$${name}`)

function variantsOf({ type, parameters }: NetlistCell): string[] {
  const read = (name: string) => Number.parseInt(parameters[name] ?? '0', 2)
  const widths = ['WIDTH', 'A_WIDTH', 'B_WIDTH', 'Y_WIDTH'].map(read)
  const size = `${type} ${Math.max(...widths) > 32 ? 'wide' : 'narrow'}`
  return [size, `${size} ${read('A_SIGNED') ? 'signed' : 'unsigned'}`]
}

describe('random Verilog', () => {
  const seen = new Set<string>()

  test.each(SEEDS)('of seed %i agrees with Icarus', async (seed) => {
    const files = randomVerilog(seed)
    const { netlist } = await elaborate(files, { top: 'top' })
    for (const { cells } of netlist.modules.values()) {
      for (const variant of Object.values(cells).flatMap(variantsOf)) seen.add(variant)
    }
    const circuit = new Circuit(netlist, 'clk', [])
    const { differences, bits, compared } = await compareWithIcarus(circuit, files, { seed })
    expect(differences).toEqual([])
    expect(compared / bits).toBeGreaterThan(0.93)
  })

  test('had every supported cell, narrow and wide, signed and unsigned', () => {
    const wanted = [...OPERATOR_TYPES, ...REGISTER_TYPES, ...MEMORY_TYPES].flatMap((type) =>
      [`${type} narrow`, `${type} wide`].flatMap((size) =>
        SIGNED.includes(type) ? [`${size} signed`, `${size} unsigned`] : size,
      ),
    )
    expect(wanted.filter((variant) => !seen.has(variant))).toEqual([])
  })
})
