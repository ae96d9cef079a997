// Builds tests/cpp/native and the portable core for this machine, with AddressSanitizer and
// UndefinedBehaviorSanitizer. The compiler is $CXX, or else c++.
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { LANGUAGE_FLAGS } from './build-core.mjs'
import { runAsScript } from './lib/commands.mjs'
import { root } from './lib/files.mjs'
import { buildProgram } from './lib/native.mjs'

const [COMPILER, ...COMPILER_FLAGS] = (process.env.CXX?.trim() || 'c++').split(/\s+/)
const FOLDER = 'build/native'

const FLAGS = [
  ...COMPILER_FLAGS,
  ...LANGUAGE_FLAGS,
  '-g1',
  // GCC doesn't know Clang's hints for unrolling.
  '-Wno-unknown-pragmas',
  '-fsanitize=address,undefined,float-cast-overflow',
  '-fno-sanitize-recover=all',
  // Checks the bounds of spans and vectors, which may lie inside one allocation.
  '-D_GLIBCXX_ASSERTIONS',
]

/**
 * What keeps an empty program from building and running with the sanitizers, if anything.
 * @returns {string | undefined}
 */
export function whyNoSanitizers() {
  mkdirSync(join(root, FOLDER), { recursive: true })
  const folder = mkdtempSync(join(root, FOLDER, 'probe-'))
  const probe = join(folder, 'probe')
  const input = '#include <span>\nint main() { return std::span<int>().size() != 0; }\n'
  const built = spawnSync(COMPILER, [...FLAGS, '-x', 'c++', '-', '-o', probe], { input })
  const { status, error, stderr } = built.status === 0 ? spawnSync(probe) : built
  rmSync(folder, { recursive: true })
  if (status === 0) return undefined
  const cause = error?.message ?? stderr.toString().trim().split('\n')[0]
  return `${COMPILER} cannot build and run C++20 with the sanitizers; set CXX (${cause})`
}

/** @returns {Promise<string>} the path of the test program */
export function buildNative() {
  const build = { folder: FOLDER, compiler: COMPILER, flags: FLAGS }
  return buildProgram('tests/cpp/native/main.cpp', build)
}

await runAsScript(import.meta.url, async () => console.log(await buildNative()))
