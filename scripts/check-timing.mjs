// Looks for branches and addresses that depend on secrets in the portable core. Valgrind's memcheck
// treats the secrets as uninitialized, and so reports both. On Debian: valgrind, g++ and clang-19.
// Builds that are named as arguments run alone.
import { spawnSync } from 'node:child_process'
import { LANGUAGE_FLAGS } from './build-core.mjs'
import { checkNames, needProgram, runAsScript } from './lib/commands.mjs'
import { buildProgram } from './lib/native.mjs'

/** @type {Record<string, { compilers: string[], level: string }>} */
const BUILDS = {
  'clang-O3': { compilers: ['clang++-19', 'clang++'], level: '-O3' },
  'gcc-O2': { compilers: ['g++'], level: '-O2' },
  'gcc-O3': { compilers: ['g++'], level: '-O3' },
  'clang-O2': { compilers: ['clang++-19', 'clang++'], level: '-O2' },
}

const FLAGS = [
  ...LANGUAGE_FLAGS,
  '-DCIPHERLOOM_CHECK_TIMING',
  // Valgrind 3.19 can't read Clang's DWARF 5.
  '-gdwarf-4',
  '-g1',
  '-Wno-unknown-pragmas',
  // WebAssembly has instructions for roots, rounding and counting bits. Without these flags they
  // would be library calls, which branch.
  '-fno-math-errno',
  ...(process.arch === 'x64' ? ['-msse4.1', '-mpopcnt'] : []),
]

/** The leaks that the test program has on purpose, and what memcheck must say of each. */
const CONTROLS = {
  'leaky-branch': 'Conditional jump or move depends on uninitialised value',
  'leaky-address': 'Use of uninitialised value',
}

/** @param {string} name */
async function check(name) {
  const valgrind = needProgram('valgrind')
  const { compilers, level } = BUILDS[name]
  const program = await buildProgram('tests/cpp/timing/main.cpp', {
    folder: `build/timing-${name}`,
    compiler: needProgram(...compilers),
    flags: [...FLAGS, level],
  })
  /** @param {...string} args */
  const watch = (...args) =>
    spawnSync(valgrind, ['--quiet', '--error-exitcode=1', program, ...args], { encoding: 'utf8' })

  for (const [control, complaint] of Object.entries(CONTROLS)) {
    const { status, stderr } = watch(control)
    if (status === 0 || !stderr.includes(complaint)) {
      throw new Error(`${stderr}${name}: the control ${control} was not caught`)
    }
  }
  const { status, stdout, stderr } = watch()
  if (status !== 0) throw new Error(`${stderr}${name}: failed`)
  console.log(`${name}: both controls were caught; ${stdout.trim()}`)
}

await runAsScript(import.meta.url, async () => {
  const known = Object.keys(BUILDS)
  const names = process.argv.length > 2 ? process.argv.slice(2) : known
  checkNames('build', names, known)
  for (const name of names) await check(name)
})
