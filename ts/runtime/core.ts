import { rawBytes } from './bytes.js'
import type { CoreExports, Handle, Pointer } from './core-exports.js'
import { CipherloomError } from './errors.js'
import { randomBytes, SEED_BYTES } from './random.js'
import { ResidentCache } from './resident-cache.js'

/** Objects that no running call uses are dropped, oldest first, to keep the cache below this. */
const CACHE_BYTES = 192 * 2 ** 20
const PAGE_BYTES = 2 ** 16

/**
 * An object that is worth keeping inside the module, such as an expanded key. JavaScript owns what
 * it is made from, so the core may drop it at any time and make it again.
 */
export interface Resident {
  /** Roughly its size in the module. */
  readonly bytes: number
  create(frame: Frame): Handle
}

type Secrecy = 'public' | 'secret'

/** One call into the module. All that it allocates is freed, and secrets wiped, when it ends. */
export class Frame {
  readonly wasm: CoreExports
  /** The handle of a resident, which stays valid until the call ends. */
  readonly use: (resident: Resident) => Handle
  readonly #allocations: { pointer: Pointer; secretBytes: number }[] = []

  constructor(wasm: CoreExports, use: (resident: Resident) => Handle) {
    this.wasm = wasm
    this.use = use
  }

  allocate(bytes: number, secrecy: Secrecy = 'public'): Pointer {
    const pointer = this.wasm.memory_allocate(bytes) >>> 0
    this.#allocations.push({ pointer, secretBytes: secrecy === 'secret' ? bytes : 0 })
    return pointer
  }

  copyIn(data: ArrayBufferView, secrecy: Secrecy = 'public'): Pointer {
    const pointer = this.allocate(data.byteLength, secrecy)
    this.bytes(pointer, data.byteLength).set(rawBytes(data))
    return pointer
  }

  /** A fresh secret seed for the core's generator. */
  freshSeed(length: number = SEED_BYTES): Pointer {
    const seed = randomBytes(length)
    const pointer = this.copyIn(seed, 'secret')
    seed.fill(0)
    return pointer
  }

  /** A view of the module's memory, valid until the module is next called. */
  bytes(pointer: Pointer, length: number): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, pointer, length)
  }

  /** Like `bytes`. */
  words(pointer: Pointer, length: number): Int32Array {
    return new Int32Array(this.wasm.memory.buffer, pointer, length)
  }

  /** Like `bytes`. */
  doubles(pointer: Pointer, length: number): Float64Array {
    return new Float64Array(this.wasm.memory.buffer, pointer, length)
  }

  release(): void {
    for (const { pointer, secretBytes } of this.#allocations.splice(0)) {
      this.wasm.memory_free(pointer, secretBytes)
    }
  }
}

/** The WebAssembly module and its cache of residents. */
export class Core {
  readonly module: WebAssembly.Module
  readonly #cache: ResidentCache<{ readonly handle: Handle; readonly bytes: number }>
  #wasm: CoreExports
  #depth = 0

  constructor(module: WebAssembly.Module, capacity: number = CACHE_BYTES) {
    this.module = module
    this.#cache = new ResidentCache(capacity, ({ handle }) => this.#wasm.destroy(handle))
    this.#wasm = instantiate(module)
  }

  call<Result>(body: (frame: Frame) => Result): Result {
    const frame = new Frame(this.#wasm, (resident) => this.#use(resident))
    this.#depth++
    try {
      return body(frame)
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause
      this.#restart()
      throw new CipherloomError(
        'OUT_OF_MEMORY',
        'The WebAssembly core ran out of memory. Use fewer keys, a lower degree or a smaller model.',
        { cause },
      )
    } finally {
      if (frame.wasm === this.#wasm) frame.release()
      if (--this.#depth === 0) this.#cache.unpinAll()
    }
  }

  /** Drops the resident's copy now, wiping it if it is secret. */
  evict(resident: Resident): void {
    this.#cache.evict(resident)
  }

  #use(resident: Resident): Handle {
    const { bytes } = resident
    const create = () => ({ handle: this.call((frame) => resident.create(frame)), bytes })
    return (this.#cache.find(resident) ?? this.#cache.add(resident, bytes, create)).handle
  }

  /** A trap leaves the heap in an unknown state, with secrets in it that nothing will wipe. */
  #restart(): void {
    new Uint8Array(this.#wasm.memory.buffer).fill(0)
    this.#cache.forgetAll()
    this.#wasm = instantiate(this.module)
  }
}

function instantiate(module: WebAssembly.Module): CoreExports {
  const imports = { env: { emscripten_notify_memory_growth: (): void => growAhead(wasm.memory) } }
  const wasm: CoreExports = new WebAssembly.Instance(module, imports)
    .exports as unknown as CoreExports
  wasm._initialize()
  return wasm
}

/**
 * The heap asks for just what it needs, and V8 may collect all garbage at each step, which costs a
 * batch a third of its time. Pages that are never touched take no memory.
 */
function growAhead(memory: WebAssembly.Memory): void {
  try {
    memory.grow(Math.floor(memory.buffer.byteLength / PAGE_BYTES / 2))
  } catch {
    // Near the limit, the heap's own small steps may still succeed.
  }
}
