// The part of Yosys's JSON that is read here.
import { unsupported } from '../errors.js'

/** A net's number, or a constant. Lists of bits start with the least significant. */
export type Bit = number | '0' | '1' | 'x' | 'z'

/** Numbers are written in binary. */
type Properties = Readonly<Record<string, string | undefined>>

export interface NetlistCell {
  /** One of Yosys's own, or the name of a module. */
  readonly type: string
  readonly parameters: Properties
  readonly attributes: Properties
  readonly connections: Readonly<Record<string, readonly Bit[] | undefined>>
}

export interface NetlistPort {
  readonly direction: 'input' | 'output' | 'inout'
  readonly bits: readonly Bit[]
  readonly signed?: 1
}

export interface NetlistModule {
  readonly attributes: Properties
  readonly ports: Readonly<Record<string, NetlistPort>>
  readonly cells: Readonly<Record<string, NetlistCell>>
  readonly memories?: Readonly<
    Record<string, { readonly width: number; readonly start_offset: number; readonly size: number }>
  >
  readonly netnames: Readonly<
    Record<
      string,
      { readonly hide_name: 0 | 1; readonly bits: readonly Bit[]; readonly attributes: Properties }
    >
  >
}

export interface Netlist {
  readonly topName: string
  readonly top: NetlistModule
  readonly modules: ReadonlyMap<string, NetlistModule>
}

export function parseNetlist(json: string): Netlist {
  const modules = new Map<string, NetlistModule>(Object.entries(JSON.parse(json).modules))
  for (const { attributes, ports, netnames } of modules.values()) {
    if (attributes.blackbox) throw unsupported('A black box has no logic to run.', attributes.src)
    for (const [name, { direction }] of Object.entries(ports)) {
      if (direction !== 'inout') continue
      const advice = 'Split it into an input and an output.'
      throw unsupported(
        `The inout port ${name} is not supported. ${advice}`,
        netnames[name]?.attributes.src,
      )
    }
  }
  const found = [...modules].find(([, { attributes }]) => attributes.top)
  if (!found) throw unsupported('The Verilog has no module.')
  return { topName: found[0], top: found[1], modules }
}

/** The nets whose registers start at 1. All others start at 0. */
export function netsStartingHigh({ netnames }: NetlistModule): Set<Bit> {
  return new Set(
    Object.values(netnames).flatMap(({ bits, attributes: { init } }) =>
      init ? bits.filter((_, at) => init.at(-1 - at) === '1') : [],
    ),
  )
}
