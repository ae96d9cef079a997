import type { BfvExports } from './exports/bfv.js'
import type { CkksExports } from './exports/ckks.js'
import type { GswExports } from './exports/gsw.js'
import type { KemExports } from './exports/kem.js'
import type { LweExports } from './exports/lwe.js'
import type { MemoryExports } from './exports/memory.js'
import type { OleExports } from './exports/ole.js'
import type { PaillierExports } from './exports/paillier.js'
import type { ProgramExports } from './exports/program.js'
import type { RlweExports } from './exports/rlwe.js'
import type { ThresholdExports } from './exports/threshold.js'
import type { TwoPartyExports } from './exports/two-party.js'

export type { FrodoExchangeSet, FrodoSet, NewHopeSet } from './exports/kem.js'
export type { MaskCode, PackedSample, TrialScheme } from './exports/lwe.js'
export type { Handle, Pointer } from './exports/memory.js'
export type { ProgramRun } from './exports/program.js'

/** The C boundary of cpp/wasm, where each function is described. */
export interface CoreExports
  extends BfvExports,
    CkksExports,
    GswExports,
    KemExports,
    LweExports,
    MemoryExports,
    OleExports,
    PaillierExports,
    ProgramExports,
    RlweExports,
    ThresholdExports,
    TwoPartyExports {
  readonly memory: WebAssembly.Memory
  _initialize(): void
}
