import { deepStrictEqual, ok } from 'node:assert'
import { readFileSync } from 'node:fs'
import type { CoreExports } from '../../../ts/runtime/core-exports.js'

type Data = Uint8Array | Int16Array | Uint32Array | Int32Array | BigInt64Array | Float64Array
/** An array of rows becomes an array of pointers. */
type Argument = number | bigint | boolean | null | Data | readonly Data[]

export interface RingShape {
  readonly degree: number
  readonly primes: readonly number[]
  readonly specialPrimes?: readonly number[]
  readonly primesPerGroup?: number
  readonly digitsPerGroup?: number
}

/** Follows each argument in memory, to catch a kernel that writes too far. */
const FENCE = new Uint8Array(64).fill(0xa5)

/** One build of the core, with the exports of tests/cpp/exports. `npm test` links it. */
export class TestCore {
  readonly #wasm: CoreExports & Record<string, (...values: unknown[]) => number>
  readonly #rings = new Map<string, number>()

  constructor(variant: 'simd' | 'portable') {
    const binary = readFileSync(new URL(`../../../build/test-${variant}.wasm`, import.meta.url))
    const imports = { env: { emscripten_notify_memory_growth: () => {} } }
    this.#wasm = new WebAssembly.Instance(new WebAssembly.Module(binary), imports).exports as never
    this.#wasm._initialize()
  }

  /** Copies typed arrays in and back out. One that is passed twice has one address. */
  call(name: string, ...values: Argument[]): number {
    // WebAssembly would take a missing argument for zero.
    ok(this.#wasm[name]?.length === values.length, `no ${name} takes ${values.length} arguments`)
    const addresses = new Map<Data, number>()
    const lower = (value: Argument): number | bigint => {
      if (typeof value === 'bigint') return value
      if (typeof value !== 'object' || value === null) return Number(value)
      if (!ArrayBuffer.isView(value)) return lower(Uint32Array.from(value.map(lower), Number))
      const address = addresses.get(value) ?? this.#copyIn(value)
      addresses.set(value, address)
      return address
    }
    const result = this.#wasm[name](...values.map(lower))
    for (const [data, address] of addresses) {
      bytesOf(data).set(this.#bytes(address, data.byteLength))
      const fence = this.#bytes(address + data.byteLength, FENCE.length)
      ok(Buffer.compare(fence, FENCE) === 0, `${name} wrote past the end of an argument`)
      this.#wasm.memory_free(address, 0)
    }
    return result
  }

  /** Calls a function whose first argument is its output, and returns that. */
  fill<Out extends Data>(name: string, out: Out, ...values: Argument[]): Out {
    this.call(name, out, ...values)
    return out
  }

  ring(shape: RingShape): number {
    const { degree, primes, specialPrimes = [], primesPerGroup = 1, digitsPerGroup = 1 } = shape
    const all = Uint32Array.of(...primes, ...specialPrimes)
    const layout = [all.length, primes.length, primesPerGroup, digitsPerGroup]
    const key = [degree, all, layout].join()
    const ring = this.#rings.get(key) ?? this.call('ring_create', degree, all, ...layout)
    this.#rings.set(key, ring)
    return ring
  }

  #copyIn(data: Data): number {
    const address = this.#wasm.memory_allocate(data.byteLength + FENCE.length)
    this.#bytes(address, data.byteLength).set(bytesOf(data))
    this.#bytes(address + data.byteLength, FENCE.length).set(FENCE)
    return address
  }

  #bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.#wasm.memory.buffer, address, length)
  }
}

function bytesOf(data: Data): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
}

export const simd = new TestCore('simd')
export const portable = new TestCore('portable')

/** The result of `body`, which must be the same in both builds, bit for bit. */
export function inBothBuilds<Result>(body: (core: TestCore) => Result): Result {
  const result = body(simd)
  deepStrictEqual(result, body(portable))
  return result
}

/** An output row that starts with no valid residue in it. */
export const unsignedRow = (length: number) => new Uint32Array(length).fill(0xdeadbeef)
export const signedRow = (length: number) => new Int32Array(length).fill(0x7eadbeef)
