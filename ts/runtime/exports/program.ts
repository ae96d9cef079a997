import type { Flag, Handle, Pointer } from './memory.js'

/** The public key may be 0 if the program doesn't flood. */
export type ProgramRun = [
  outputs: Pointer,
  program: Handle,
  ring: Handle,
  keys: Pointer,
  keyCount: number,
  publicKey: Pointer,
  inputs: Pointer,
  seed: Pointer,
]

/** Mirrors program_exports.cpp. */
export interface ProgramExports {
  program_create(code: Pointer, spareBytes: number): Handle
  bfv_run_program(
    ...run: [...ProgramRun, space: Handle, auxiliary: Handle, wholeInputs: Flag]
  ): Flag
  ckks_run_program(...run: [...ProgramRun, encoder: Handle, wholeInputs: Flag]): Flag
}
