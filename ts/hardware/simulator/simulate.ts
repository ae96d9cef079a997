import { checkOptions } from '../../runtime/arguments.js'
import { parseNetlist } from '../yosys/netlist.js'
import { RESULT_FILE, runYosys } from '../yosys/run.js'
import { readSource, SOURCE_OPTIONS, type SourceOptions, type Verilog } from '../yosys/source.js'
import { Circuit } from './circuit.js'

/** Unknown bits become 0 first, so that no later step can choose them freely. */
export const SIMPLIFY = [
  'setundef -zero',
  'opt_expr -keepdc',
  'opt_clean',
  `write_json ${RESULT_FILE}`,
]

export async function simulate(verilog: Verilog, options: SourceOptions = {}): Promise<Circuit> {
  checkOptions(options, SOURCE_OPTIONS, 'simulate')
  const { result, warnings } = await runYosys(
    readSource(verilog, options),
    SIMPLIFY,
    options.onProgress,
  )
  return new Circuit(parseNetlist(result), options.clock, warnings)
}
