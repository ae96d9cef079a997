import { rawBytes } from '../bytes.js'
import type { Frame, Resident } from '../core.js'
import type { CoreExports, Handle, Pointer } from '../core-exports.js'
import { randomBytes, SEED_BYTES } from '../random.js'
import type { Job } from './job.js'
import type { Action, Recording, Slot, Step } from './messages.js'

/** Writes down jobs for one session of one worker. Each resident is made there once. */
export class Recorder {
  readonly #residents = new Map<Resident, Handle>()
  readonly #frame: Frame
  #steps: Step[] = []
  /** Residents' slots last for the session. Those of a job count down from -1, and are used again. */
  #lastingSlots = 0
  #residentDepth = 0

  constructor() {
    const wasm = new Proxy({} as CoreExports, {
      get:
        (_, call: string) =>
        (...operands: (number | Slot)[]) =>
          this.#add({ call, operands: operands.map(checkOperand) }),
    })
    // The copies move to the worker, which wipes them.
    const copyIn = (data: ArrayBufferView): Pointer =>
      this.#add({ bytes: data.byteLength, data: rawBytes(data).slice() })
    const frame: Pick<Frame, 'wasm' | 'use' | 'allocate' | 'copyIn' | 'freshSeed'> = {
      wasm,
      use: (resident) => this.#use(resident),
      allocate: (bytes) => this.#add({ bytes }),
      copyIn,
      freshSeed: (bytes = SEED_BYTES) =>
        this.#add({ bytes, data: randomBytes(bytes) as Uint8Array<ArrayBuffer> }),
    }
    this.#frame = frame as Frame
  }

  /** After a job has thrown, the session is of no more use. */
  record(job: Job): Recording {
    try {
      const outputs = job(this.#frame).map(({ pointer, bytes }) => ({
        ...(checkOperand(pointer) as Slot),
        bytes,
      }))
      return { steps: this.#steps, outputs }
    } catch (error) {
      for (const data of dataOf(this.#steps)) data.fill(0)
      throw error
    } finally {
      this.#steps = []
    }
  }

  #add(action: Action): number {
    const slot = this.#residentDepth > 0 ? this.#lastingSlots++ : -1 - this.#steps.length
    this.#steps.push({ ...action, slot })
    return { slot } as unknown as number
  }

  #use(resident: Resident): Handle {
    let handle = this.#residents.get(resident)
    if (handle === undefined) {
      this.#residentDepth++
      handle = resident.create(this.#frame)
      this.#residentDepth--
      this.#residents.set(resident, handle)
    }
    return handle
  }
}

export function dataOf(steps: readonly Step[]): Uint8Array<ArrayBuffer>[] {
  return steps.flatMap((step) => ('data' in step && step.data ? [step.data] : []))
}

/** A sum with a slot is a string. */
function checkOperand(operand: number | Slot): number | Slot {
  if (typeof operand !== 'string') return operand
  throw new Error('A job computed with a pointer')
}
