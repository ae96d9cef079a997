// What to record of each design, and where its waveforms first have something to show.
import type { DesignName } from 'cipherloom/hardware'

export interface Preset {
  readonly cycles: number
  readonly firstCycle: number
  /** By default, the ports. */
  readonly signals?: readonly string[]
  /** The view opens where this signal is first set, since a pipeline's length depends on its width. */
  readonly trigger?: string
}

/** Loading the memories and converting the secret come before the first transform. */
const FIRST_BUTTERFLY = 4103

export function presetOf(name: DesignName): Preset {
  if (name === 'r-filianore') {
    const control = ['clk_i', 'start_i', 'command_i', 'busy_o']
    const butterfly = ['u', 'x', 'w', 'sum', 'difference']
    return { cycles: 26_000, firstCycle: FIRST_BUTTERFLY, signals: [...control, ...butterfly] }
  }
  if (name.startsWith('karatsuba')) return { cycles: 256, firstCycle: 0, trigger: 'valid_o' }
  return { cycles: 2048, firstCycle: 0 }
}
