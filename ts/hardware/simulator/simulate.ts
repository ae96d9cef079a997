import { checkOptions } from '../../runtime/arguments.js'
import { withoutCaseHints } from '../yosys/hints.js'
import { type Netlist, parseNetlist } from '../yosys/netlist.js'
import { runYosys } from '../yosys/run.js'
import { readSource, SOURCE_OPTIONS, type SourceOptions, type Verilog } from '../yosys/source.js'
import { Circuit } from './circuit.js'

const SIMPLIFY = [
  // Any named wire can be read, so logic that reaches no output stays.
  'setattr -set keep 1 w:* w:$* %d w:*$func$* %d',
  // Unknown bits become 0 first, so that no later step can choose them freely.
  'setundef -zero',
  'opt_expr -keepdc',
  'opt_clean',
  'write_json',
]

export async function simulate(verilog: Verilog, options: SourceOptions = {}): Promise<Circuit> {
  checkOptions(options, SOURCE_OPTIONS, 'simulate')
  const { netlist, warnings } = await elaborate(verilog, options)
  return new Circuit(netlist, options.clock, warnings)
}

export async function elaborate(
  verilog: Verilog,
  options: SourceOptions,
): Promise<{ netlist: Netlist; warnings: string[] }> {
  const source = withoutCaseHints(readSource(verilog, options))
  const { result, warnings } = await runYosys(source, SIMPLIFY, options.onStep)
  return { netlist: parseNetlist(result), warnings }
}
