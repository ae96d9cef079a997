import type { KeptBits, RingParameters } from '../../analysis/ring-parameters.js'
import type { SecurityBits } from '../../analysis/security.js'
import type { Executable } from '../executable.js'
import { keyCost } from './cost.js'

export interface SecurityGoals {
  readonly securityBits: SecurityBits
  readonly failureBits: number
  /** Of a joint key. */
  readonly parties?: number
}

/** Where a named part of the computation ends. */
export interface Checkpoint {
  readonly name: string
  readonly instruction: number
  /** A bound on BFV's invariant noise, or on the error of CKKS's slots. */
  readonly predicted: number
}

/** What either planner decides for a slot program. */
export interface Schedule {
  readonly ring: RingParameters
  readonly executable: Executable
  readonly inputLevel: number
  readonly outputLevel: number
  readonly replyBits: KeptBits
  /** Of one request, in the units of cost.ts. */
  readonly cost: number
}

/** Why nothing fits. */
export interface Misfit {
  /** The name of the first step that doesn't. */
  readonly step: string
  readonly cause: 'depth' | 'range' | 'precision' | 'memory' | 'traffic'
  /** A shorter modulus is not worth trying. */
  readonly modulusBits?: number
}

/** With a share of the keys. */
export function fullCost({ cost, executable, ring }: Schedule): number {
  return cost + keyCost(executable, ring)
}

export function cheapest<Kind extends Schedule>(
  schedules: readonly (Kind | undefined)[],
): Kind | undefined {
  return schedules.filter((each) => each !== undefined).sort((x, y) => fullCost(x) - fullCost(y))[0]
}
