// Runs the checks of .clang-tidy on the sources as they are built: for WebAssembly, against
// Emscripten's headers. Parsing the standard library and matching on it takes far longer than our
// own code does. So the matchers run on batches of sources, and the checks that see only a main
// file run on each source, with the library precompiled.
import { execFileSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { LANGUAGE_FLAGS } from '../build-core.mjs'
import { findToolchain } from '../toolchain.mjs'
import { inParallel, needProgram, run } from './commands.mjs'
import { readIfPresent, writeIfChanged } from './files.mjs'

const FOLDER = 'build/clang-tidy'

/** What a batch covers. The last two are the analyzer's, and walk the whole library as matchers do. */
const BATCHED = [
  'bugprone-*',
  'misc-*',
  'modernize-*',
  'performance-*',
  'readability-*',
  'clang-analyzer-optin.performance.Padding',
  'clang-analyzer-webkit.*',
]

/** Two matchers see only a main file. They run on the sources that have something for them. */
const UNUSED_NAMES = ['misc-unused-using-decls', 'misc-unused-alias-decls']
const DECLARES_NAMES = /\busing\s(?!namespace\b)[^=;]*;|\bnamespace\s+\w+\s*=/

/** @param {readonly string[]} files all sources and headers */
export async function clangTidy(files) {
  const tidy = needProgram('clang-tidy-19', 'clang-tidy')
  const flags = await compilerFlags()
  // Only the same release of Clang can write what clang-tidy reads.
  const compiler = join(dirname(realpathSync(tidy)), 'clang++')
  const library = await precompileLibrary(files, compiler, flags)

  const sources = files.filter((file) => file.endsWith('.cpp'))
  // A test program takes in the boundary's sources, and so is a batch already.
  const programs = sources.filter((file) => file.endsWith('/main.cpp'))
  const parts = sources.filter((file) => !programs.includes(file))
  const jobs = [
    ...programs.map((program) => [program, '--', ...flags]),
    ...writeBatches(parts).map((batch) => ['--checks=-clang-diagnostic-*', batch, '--', ...flags]),
    ...parts.map((part) => [ownChecks(part), part, '--', ...flags, '-include-pch', library]),
  ]
  await inParallel(jobs, (job) => run(tidy, ['--quiet', ...job]))
}

async function compilerFlags() {
  const { compiler, env } = await findToolchain()
  await run(join(dirname(compiler), 'embuilder'), ['build', 'sysroot'], { env, stdio: 'ignore' })
  const cache = execFileSync(join(dirname(compiler), 'em-config'), ['CACHE'], { env })
  const sysroot = join(cache.toString().trim(), 'sysroot')
  const target = ['--target=wasm32-unknown-emscripten', '-msimd128', `--sysroot=${sysroot}`]
  const compat = ['-isystem', join(sysroot, 'include/compat')]
  // Without carets, Clang doesn't print its count of the warnings hidden in system headers.
  return [...LANGUAGE_FLAGS, ...target, ...compat, '-fno-caret-diagnostics']
}

/**
 * The standard headers that any of the files includes.
 * @param {readonly string[]} files
 * @param {string} compiler
 * @param {readonly string[]} flags
 */
async function precompileLibrary(files, compiler, flags) {
  const includes = files.flatMap((file) => textOf(file).match(/^#include <\w+>\n/gm) ?? [])
  const [header, output] = [`${FOLDER}/library.h`, `${FOLDER}/library.pch`]
  writeIfChanged(header, [...new Set(includes)].join(''))
  await run(compiler, [
    ...flags,
    '-fpch-instantiate-templates',
    '-x',
    'c++-header',
    header,
    '-o',
    output,
  ])
  return output
}

/**
 * One for each layer, and one for each kind of twin. The private names in a batch must differ.
 * @param {readonly string[]} sources
 */
function writeBatches(sources) {
  /** @param {string} source */
  const batchOf = (source) =>
    /_(simd|portable)\.cpp$/.exec(source)?.[1] ?? source.split('/').slice(0, 2).join('-')
  return [...new Set(sources.map(batchOf))].map((name) => {
    const includes = sources
      .filter((source) => batchOf(source) === name)
      .map((source) => `#include "../../${source}"  // NOLINT(bugprone-suspicious-include)\n`)
    const batch = `${FOLDER}/${name}.cpp`
    writeIfChanged(batch, includes.join(''))
    return batch
  })
}

/**
 * The compiler's warnings and the analyzer's paths, which a batch leaves out.
 * @param {string} source
 */
function ownChecks(source) {
  const added = DECLARES_NAMES.test(textOf(source)) ? UNUSED_NAMES : []
  return `--checks=${[...BATCHED.map((checks) => `-${checks}`), ...added].join(',')}`
}

/** @param {string} file */
const textOf = (file) => String(readIfPresent(file))
