import { joinBytes } from '../bytes.js'
import type { Core, Frame } from '../core.js'
import type { Pointer } from '../core-exports.js'

export interface Region {
  readonly pointer: Pointer
  readonly bytes: number
}

/**
 * Calls the core, and says where the results lie. It may be only recorded, for a worker to run, so it
 * must not read the core's memory or compute with what the frame returns.
 */
export type Job = (frame: Frame) => readonly Region[]

/** The job's regions, joined. */
export function runHere(core: Core, job: Job): Uint8Array {
  return core.call((frame) =>
    joinBytes(job(frame).map(({ pointer, bytes }) => frame.bytes(pointer, bytes))),
  )
}
