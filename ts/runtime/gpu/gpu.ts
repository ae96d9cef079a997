// A device's memory and kernels: what stays there between programs, and within which bounds.
import { rawBytes } from '../bytes.js'
import { ResidentCache } from '../resident-cache.js'
import { type Command, type Device, type Id, MOST_BINDING_BYTES, type Place } from './device.js'

/** Residents that the running program doesn't use are dropped, oldest first, to stay below this. */
const RESIDENT_BYTES = 512 * 2 ** 20
/** Of the data in one request, since each is copied several times on its way. */
const UPLOAD_BYTES = 8 * 2 ** 20
const BINDING_ALIGNMENT = 256

/** Public data that is worth keeping on the device. The caller can always make it again. */
export interface GpuResident {
  /** Residents with the same owner are the same. It is dropped when its owner is collected. */
  readonly owner: object
  readonly bytes: number
  /** Its parts, in order. */
  read(): readonly ArrayBufferView[]
}

/** Offsets are into the program's working memory, in bytes. */
export type Step =
  | { readonly kind: 'write'; readonly offset: number; readonly data: ArrayBufferView }
  | { readonly kind: 'load'; readonly offset: number; readonly resident: GpuResident }
  | {
      readonly kind: 'keep'
      readonly offset: number
      readonly owner: object
      readonly bytes: number
    }
  | {
      readonly kind: 'dispatch'
      /** WGSL with the bindings of device.ts. */
      readonly source: string
      readonly workgroups: number
      readonly tasks: Uint32Array
      readonly resident?: GpuResident
    }

export interface Program {
  /** At most MOST_BINDING_BYTES. The memory starts with whatever earlier programs left. */
  readonly memoryBytes: number
  readonly constants: GpuResident
  readonly steps: readonly Step[]
  readonly outputs: readonly { readonly offset: number; readonly bytes: number }[]
}

interface Stored {
  readonly buffer: Id
  readonly bytes: number
}

export class Gpu {
  readonly device: Device
  readonly #kernels = new Map<string, Id>()
  readonly #residents: ResidentCache<Stored>
  #memory: Stored | undefined
  #commands: Command[] = []
  #uploadBytes = 0
  #nextId = 0

  constructor(device: Device, capacity: number = RESIDENT_BYTES) {
    this.device = device
    // A buffer goes with the next request, after the commands that are there already.
    this.#residents = new ResidentCache(capacity, ({ buffer }) => this.#destroy(buffer))
  }

  /** One program at a time. It gives the words of each output. */
  async run({ memoryBytes, constants, steps, outputs }: Program): Promise<Int32Array[]> {
    this.#residents.unpinAll()
    // What is already there mustn't make way for what isn't.
    for (const step of steps) {
      if ('resident' in step && step.resident) this.#residents.find(step.resident.owner)
    }
    const memory = this.#memoryOf(memoryBytes)
    const shared = await this.#use(constants)
    const tasks = this.#uploadTasks(steps)
    for (const step of steps) {
      if (step.kind === 'dispatch') {
        const resident = step.resident ? await this.#use(step.resident) : shared
        const bindings = [startOf(memory), tasks.places.shift() as Place, shared, resident]
        const kernel = this.#kernelOf(step.source)
        this.#commands.push({ kind: 'dispatch', kernel, workgroups: step.workgroups, bindings })
        continue
      }
      const place = { buffer: memory, offset: step.offset }
      if (step.kind === 'write') this.#commands.push({ kind: 'write', to: place, data: step.data })
      else if (step.kind === 'keep')
        this.#copy(place, this.#store(step.owner, step.bytes), step.bytes)
      else this.#copy(await this.#use(step.resident), place, step.resident.bytes)
    }
    this.#destroy(tasks.buffer)
    const results = await this.#send(memory, outputs)
    let end = 0
    return outputs.map(({ bytes }) => {
      const words = new Int32Array(bytes / 4)
      new Uint8Array(words.buffer).set(results.subarray(end, end + bytes))
      end += bytes
      return words
    })
  }

  /** The next program that needs it uploads it again. */
  evict(owner: object): void {
    this.#residents.evict(owner)
  }

  #memoryOf(bytes: number): Id {
    if (bytes > MOST_BINDING_BYTES) throw new Error('a program needs more than one binding holds')
    if (this.#memory && this.#memory.bytes >= bytes) return this.#memory.buffer
    if (this.#memory) this.#destroy(this.#memory.buffer)
    this.#memory = this.#create(2 ** Math.ceil(Math.log2(bytes)))
    return this.#memory.buffer
  }

  #uploadTasks(steps: readonly Step[]): { buffer: Id; places: Place[] } {
    const lists = steps.flatMap((step) => (step.kind === 'dispatch' ? step.tasks : []))
    const padded = ({ byteLength }: Uint32Array): number =>
      Math.ceil(byteLength / BINDING_ALIGNMENT) * BINDING_ALIGNMENT
    const data = new Uint32Array(lists.reduce((sum, list) => sum + padded(list), 0) / 4)
    const { buffer } = this.#create(data.byteLength)
    let offset = 0
    const places = lists.map((list) => {
      const place = { buffer, offset }
      data.set(list, offset / 4)
      offset += padded(list)
      return place
    })
    this.#commands.push({ kind: 'write', to: startOf(buffer), data })
    return { buffer, places }
  }

  #kernelOf(source: string): Id {
    let kernel = this.#kernels.get(source)
    if (kernel === undefined) {
      kernel = this.#nextId++
      this.#kernels.set(source, kernel)
      this.#commands.push({ kind: 'compile', kernel, source })
    }
    return kernel
  }

  async #use(resident: GpuResident): Promise<Place> {
    const found = this.#residents.find(resident.owner)
    if (found) return startOf(found.buffer)
    const { buffer } = this.#store(resident.owner, resident.bytes)
    let offset = 0
    for (const part of resident.read()) {
      const bytes = rawBytes(part)
      for (let at = 0; at < bytes.length; at += UPLOAD_BYTES) {
        const data = bytes.subarray(at, at + UPLOAD_BYTES)
        this.#commands.push({ kind: 'write', to: { buffer, offset }, data })
        offset += data.length
        this.#uploadBytes += data.length
        if (this.#uploadBytes >= UPLOAD_BYTES) await this.#send(buffer, [])
      }
    }
    return startOf(buffer)
  }

  #store(owner: object, bytes: number): Place {
    return startOf(this.#residents.add(owner, bytes, () => this.#create(bytes)).buffer)
  }

  #destroy(buffer: Id): void {
    this.#commands.push({ kind: 'destroy', buffer })
  }

  #create(bytes: number): Stored {
    const buffer = this.#nextId++
    this.#commands.push({ kind: 'create', buffer, bytes })
    return { buffer, bytes }
  }

  #copy(from: Place, to: Place, bytes: number): void {
    this.#commands.push({ kind: 'copy', from, to, bytes })
  }

  #send(buffer: Id, outputs: Program['outputs']): Promise<Uint8Array> {
    const reads = outputs.map(({ offset, bytes }) => ({ from: { buffer, offset }, bytes }))
    this.#uploadBytes = 0
    return this.device.execute({ commands: this.#commands.splice(0), reads })
  }
}

const startOf = (buffer: Id): Place => ({ buffer, offset: 0 })
