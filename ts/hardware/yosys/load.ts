import { CipherloomError } from '../../runtime/errors.js'

type Yosys = Pick<typeof import('@yowasp/yosys'), 'Exit' | 'runYosys'>

/** Yosys is an optional dependency of 38 MB, so it is loaded on first use. */
export async function loadYosys(): Promise<Yosys> {
  const yosys = await importYosys()
  try {
    // Without arguments it only fetches its WebAssembly.
    await yosys.runYosys()
    return yosys
  } catch (cause) {
    throw new CipherloomError(
      'UNSUPPORTED_PLATFORM',
      'Yosys could not load its WebAssembly. Some bundlers, such as esbuild, leave that behind: copy ' +
        'gen/*.wasm and gen/share from @yowasp/yosys to the folder of the bundle. A content security ' +
        "policy must allow 'wasm-unsafe-eval'.",
      { cause },
    )
  }
}

/** Bundlers let a missing package pass only if its import stands directly in a try block. */
async function importYosys(): Promise<Yosys> {
  try {
    return await import('#yosys')
  } catch (cause) {
    try {
      // A page without a bundler knows only the names in its import map.
      return await import(/* webpackIgnore: true */ '@yowasp/yosys')
    } catch {
      throw new CipherloomError(
        'UNSUPPORTED_PLATFORM',
        'Yosys could not be loaded. Install it with: npm install @yowasp/yosys@0.55.944 (a page ' +
          'without a bundler also needs an import map for it).',
        { cause },
      )
    }
  }
}
