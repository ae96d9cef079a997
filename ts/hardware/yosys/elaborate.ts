// The commands that turn Verilog into a hierarchy of word-level cells.
import type { Source } from './source.js'

export const DUMP_FILE = 'yosys-dump'
/** No caller's file can have this name. */
export const PARAMETER_FILE = 'yosys-parameters'
export const PARAMETER_MODULE = 'cipherloom_parameters'

/** What `$display` prints could pass for Yosys's own errors and results. */
export const readCommand = (files: readonly string[]): string =>
  `read_verilog -sv -defer -noblackbox -nodisplay ${files.join(' ')}`

/** With overrides, the top module must be known. */
export function elaboration(source: Source): Pick<Source, 'files' | 'commands'> {
  const { files, designs, top, overrides } = source
  const cells = [
    ...(source.onProcesses ?? []),
    'proc -noopt',
    'delete t:$print t:$check',
    `dump -o ${DUMP_FILE}`,
    'check',
  ]
  if (overrides.length === 0) {
    const root = top === undefined ? '-auto-top' : `-top ${top}`
    return { files, commands: [readCommand(designs), `hierarchy -check ${root}`, ...cells] }
  }
  // An instance sets the parameters, because Yosys's -chparam makes every value unsigned.
  const wrapper = `module ${PARAMETER_MODULE}; \\${top} #(${overrides}) root (); endmodule\n`
  return {
    files: { ...files, [PARAMETER_FILE]: wrapper },
    commands: [
      readCommand([...designs, PARAMETER_FILE]),
      `hierarchy -check -top ${PARAMETER_MODULE}`,
      `setattr -mod -set top 1 ${PARAMETER_MODULE}/root %M`,
      `delete ${PARAMETER_MODULE}`,
      `rename -top ${top}`,
      ...cells,
    ],
  }
}
