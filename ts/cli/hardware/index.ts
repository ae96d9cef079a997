import type { Command } from 'commander'
import { collect, parseLargeWholeNumber } from '../arguments.js'
import { jsonOption } from '../output.js'

const EXAMPLES = `
Designs:
  filianore-i, filianore-ii, filianore-rec, r-filianore
  full-12, drum-12, small-secret-12, decryptor-12, and the same with 31
  karatsuba-64, and the same with 128, 256, 512, 1024 and 2048

Examples:
  cipherloom hardware simulate filianore-i
  cipherloom hardware simulate mac.v --stimulus inputs.csv --vcd mac.vcd
  cipherloom hardware report decryptor-12 --parameter KEPT=8 --liberty cells.lib`

export function addHardware(program: Command): void {
  const hardware = program.command('hardware').description('simulate and synthesize Verilog')
  const add = (name: string, description: string) =>
    hardware
      .command(name)
      .description(description)
      .argument('<files...>', "Verilog files; or a design's name, and any edited files of it")
      .option('--top <module>', 'the top module (default: found from the hierarchy)')
      .option('--clock <input>', 'the clock (default: found from the registers)')
      .option(
        '--parameter <name=value>',
        'change a parameter of the top module; may be repeated',
        collect,
      )
      .option(
        '--stimulus <file>',
        'a CSV file with a column for each input and a row for each cycle',
      )
      .option('--set <input=value>', 'hold an input at a value; may be repeated', collect)
      .option(
        '--seed <seed>',
        "picks a design's keys and messages (default: 0)",
        parseLargeWholeNumber,
      )
      .addOption(jsonOption())
      .addHelpText('after', EXAMPLES)

  add('simulate', "run a circuit on a stimulus, or a design's cryptography beside the software")
    .option(
      '--cycles <count>',
      "how many to run; of a design's, how many to record",
      parseLargeWholeNumber,
    )
    .option('--signals <names>', 'record these, with commas between them (default: the ports)')
    .option('--vcd <file>', 'write the waveforms')
    .action(async (files, options) =>
      (await import('./simulate.js')).simulateHardware(files, options),
    )

  add('report', 'synthesize a circuit, and report its area, depth and switching activity')
    .option('--liberty <file>', "also give the area and delay in this library's cells")
    .option('--hierarchical', 'synthesize each module once, which is faster for large circuits')
    .action(async (files, options) => (await import('./report.js')).reportHardware(files, options))
}
