// cipherloom/hardware: simulates and synthesizes Verilog, and runs cryptography on its own circuits.
export { type DesignName, designNames } from './designs/catalog.js'
export {
  type Design,
  type DesignRun,
  type DesignRunOptions,
  type DesignSynthesisOptions,
  getDesign,
  runDesign,
  synthesizeDesign,
} from './designs/design.js'
export type { Check } from './designs/workload.js'
export { VerilogError } from './errors.js'
export type { Port } from './ports.js'
export type { Circuit, RecordOptions } from './simulator/circuit.js'
export type { Recording } from './simulator/recording.js'
export { simulate } from './simulator/simulate.js'
export type { Activity } from './synthesis/activity.js'
export type { LibertyMapping } from './synthesis/liberty.js'
export type { Stimulus } from './synthesis/stimulus.js'
export {
  type GateCounts,
  type Synthesis,
  type SynthesisOptions,
  synthesize,
} from './synthesis/synthesize.js'
export type { SourceOptions, Verilog } from './yosys/source.js'
