import { Core } from './core.js'
import { CipherloomError } from './errors.js'
import { coreBase64 } from './generated/core-binary.js'

// A module whose only content is a function type that returns a 128-bit vector.
const SIMD_PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 0, 1, 0x7b]

let loading: Promise<Core> | undefined

/** The one core of this thread. The binary is part of the code, so no bundler has to find it. */
export function loadCore(): Promise<Core> {
  loading ??= compile().then(
    (module) => new Core(module),
    (error: unknown) => {
      loading = undefined
      throw error
    },
  )
  return loading
}

/**
 * Under Node, glibc hands the memory of collected ciphertexts back to the system, and the page
 * faults of taking it again cost a fifth of a rotation. Once it has freed one large block, it keeps
 * up to twice that size (mallopt(3), on the dynamic thresholds). The block is never touched.
 */
function keepFreedMemory(): void {
  new ArrayBuffer(31 * 2 ** 20)
}

async function compile(): Promise<WebAssembly.Module> {
  if (typeof WebAssembly !== 'object' || !WebAssembly.validate(Uint8Array.from(SIMD_PROBE))) {
    throw new CipherloomError(
      'UNSUPPORTED_PLATFORM',
      'This platform has no WebAssembly SIMD. Use Node 20 or later, or a current browser.',
    )
  }
  keepFreedMemory()
  const text = atob(coreBase64)
  const binary = new Uint8Array(text.length)
  for (let i = 0; i < text.length; i++) binary[i] = text.charCodeAt(i)
  try {
    return await WebAssembly.compile(binary)
  } catch (cause) {
    throw new CipherloomError(
      'UNSUPPORTED_PLATFORM',
      "WebAssembly could not be compiled. If the page has a content security policy, add 'wasm-unsafe-eval' to its script-src.",
      { cause },
    )
  }
}
