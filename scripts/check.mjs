// Runs the static checks: all of them, or those named as arguments.
import { clangTidy } from './lib/clang-tidy.mjs'
import { checkNames, inParallel, needProgram, run, runAsScript, runTool } from './lib/commands.mjs'
import { listFiles } from './lib/files.mjs'
import { setUp } from './setup.mjs'

/** @type {Record<string, () => Promise<void>>} */
const CHECKS = {
  biome: () => runTool('@biomejs/biome', 'biome', ['ci', '--error-on-warnings', '--colors=off']),
  types: () =>
    inParallel(['.', 'web', 'scripts'], (project) =>
      runTool('typescript', 'tsc', ['--noEmit', '--project', project]),
    ),
  layers: () => run(process.execPath, ['scripts/check-layers.mjs']),
  'clang-format': () =>
    run(needProgram('clang-format-19', 'clang-format'), ['--dry-run', '--Werror', ...cppFiles()]),
  'clang-tidy': () => clangTidy(cppFiles()),
  verilator: lintVerilog,
  async ruff() {
    await run(needProgram('ruff'), ['check', '--no-cache', 'scripts'])
    await run(needProgram('ruff'), ['format', '--no-cache', '--check', 'scripts'])
  },
}

/** Each design with its own parameters, and with those at the ends of their ranges. */
async function lintVerilog() {
  const verilator = needProgram('verilator')
  const { designNames, getDesign } = await import('cipherloom/hardware')
  /** @type {Pick<import('cipherloom/hardware').Design, 'top' | 'parameters'>[]} */
  const designs = [
    ...designNames.map(getDesign),
    { top: 'r_filianore', parameters: { LOG_N: 5 } },
    { top: 'drum_multiplier', parameters: { KEPT: 12 } },
    { top: 'lwe_decryptor', parameters: { KEPT: 2 } },
    { top: 'lwe_decryptor', parameters: { KEPT: 12 } },
    { top: 'lwe_decryptor', parameters: { ROUND: 1 } },
  ]
  await inParallel(designs, ({ top, parameters }) => {
    const overrides = Object.entries(parameters).map(([name, value]) => `-G${name}=${value}`)
    return run(verilator, [
      '--lint-only',
      '-Wall',
      '--top-module',
      top,
      ...overrides,
      ...listFiles('rtl'),
    ])
  })
}

function cppFiles() {
  return [...listFiles('cpp'), ...listFiles('tests/cpp')].filter((file) =>
    /\.(cpp|h|hpp)$/.test(file),
  )
}

await runAsScript(import.meta.url, async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHECKS)
  checkNames('check', names, Object.keys(CHECKS))
  await setUp()
  const failed = []
  for (const name of names) {
    console.error(`Checking: ${name}`)
    try {
      await CHECKS[name]()
    } catch (error) {
      console.error(/** @type {Error} */ (error).message)
      failed.push(name)
    }
  }
  if (failed.length > 0) throw new Error(`Failed checks: ${failed.join(', ')}`)
})
