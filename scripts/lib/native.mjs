import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { inParallel, run } from './commands.mjs'
import { listFiles, root } from './files.mjs'
import { withLock } from './lock.mjs'
import { makeIfStale } from './stamps.mjs'

/**
 * Builds a test program with the portable core, for this machine.
 * @param {string} main its one source, which includes the boundary's sources as if they were headers
 * @param {{ folder: string, compiler: string, flags: readonly string[] }} build
 * @returns {Promise<string>} the program's path
 */
export async function buildProgram(main, { folder, compiler, flags }) {
  const program = `${folder}/program`
  const core = listFiles('cpp')
  const headers = core.filter((file) => file.endsWith('.h'))
  const boundary = core.filter((file) => file.startsWith('cpp/wasm/'))
  const testHeaders = listFiles('tests/cpp').filter((file) => file.endsWith('.h'))
  const kernels = core.filter(
    (file) => file.endsWith('.cpp') && !file.endsWith('_simd.cpp') && !boundary.includes(file),
  )
  // The test takes longest, so it starts first.
  const sources = [main, ...kernels]
  const settings = [execFileSync(compiler, [...flags, '--version']).toString(), ...flags]
  /** @param {string} source */
  const objectOf = (source) => `${folder}/${source.replace(/\.cpp$/, '.o')}`

  await withLock(join(root, `${folder}.lock`), async () => {
    await inParallel(sources, (source) => {
      const object = objectOf(source)
      const inputs = [source, ...headers, ...(source === main ? [...boundary, ...testHeaders] : [])]
      return makeIfStale(object, { inputs, settings }, () => {
        mkdirSync(dirname(join(root, object)), { recursive: true })
        return run(compiler, [...flags, '-c', source, '-o', object])
      })
    })
    const objects = sources.map(objectOf)
    await makeIfStale(program, { inputs: objects, settings }, () =>
      run(compiler, [...flags, ...objects, '-o', program]),
    )
  })
  return join(root, program)
}
