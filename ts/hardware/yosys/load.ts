import { CipherloomError } from '../../runtime/errors.js'

type Yosys = typeof import('@yowasp/yosys')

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
      'Yosys could not load its WebAssembly. With esbuild, copy gen/*.wasm and gen/share from ' +
        '@yowasp/yosys to the folder of the bundle. On a Next.js server, set ' +
        "serverExternalPackages: ['cipherloom']. A content security policy must allow 'wasm-unsafe-eval'.",
      { cause },
    )
  }
}

/** Bundlers let a missing package pass only if its import stands directly in a try block. */
async function importYosys(): Promise<Yosys> {
  try {
    const entry = (await import('#yosys')) as Yosys | typeof import('./webpack-entry.js')
    return 'importThroughLoader' in entry ? await entry.importThroughLoader() : entry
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
