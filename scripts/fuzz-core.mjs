// Fuzzes the portable core's loaders with libFuzzer, AddressSanitizer and
// UndefinedBehaviorSanitizer, on one core. On Debian: clang-19, libclang-rt-19-dev and llvm-19.
//   --seconds N    the time in all, shared equally among the loaders (default 60)
//   --replay FILE  run one saved input of one loader instead
// Loaders that are named as arguments run alone.
import { execFileSync, spawnSync } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { LANGUAGE_FLAGS } from './build-core.mjs'
import { checkNames, needProgram, run, runAsScript } from './lib/commands.mjs'
import { root } from './lib/files.mjs'
import { buildProgram } from './lib/native.mjs'

const FOLDER = 'build/fuzz'
const PROFILES = join(root, FOLDER, 'profiles')

const FLAGS = [
  ...LANGUAGE_FLAGS,
  '-O2',
  '-g1',
  '-fsanitize=fuzzer,address,undefined,float-cast-overflow',
  '-fno-sanitize-recover=all',
  // No loader looks for magic numbers, and tracing each loop's comparison is slow.
  '-fno-sanitize-coverage=trace-cmp',
  '-D_GLIBCXX_ASSERTIONS',
  '-fprofile-instr-generate',
  '-fcoverage-mapping',
  // The sanitizers' checks keep the hinted loops from unrolling.
  '-Wno-pass-failed',
]

/** @param {string} name */
const llvmTool = (name) => needProgram(`${name}-19`, name)

/** @param {string} loader */
const environmentFor = (loader) => ({
  ...process.env,
  CIPHERLOOM_LOADER: loader,
  LLVM_PROFILE_FILE: join(PROFILES, `${loader}.profraw`),
})

/**
 * @param {string} program
 * @param {string} loader
 * @param {number} seconds
 * @returns {{ executions: number, edges: number }}
 */
function fuzz(program, loader, seconds) {
  const [corpus, log] = [join(root, FOLDER, 'corpus', loader), join(root, FOLDER, `${loader}.log`)]
  mkdirSync(corpus, { recursive: true })
  const limits = [`-max_total_time=${seconds}`, '-max_len=4096', '-len_control=0', '-timeout=20']
  const output = openSync(log, 'w')
  const { status } = spawnSync(
    program,
    // Fast inputs get more turns.
    [corpus, ...limits, '-entropic_scale_per_exec_time=1', `-artifact_prefix=${FOLDER}/${loader}-`],
    { cwd: root, env: environmentFor(loader), stdio: ['ignore', output, output] },
  )
  closeSync(output)
  const text = readFileSync(log, 'utf8')
  const done = /^#(\d+)\s+DONE\s+cov: (\d+)/m.exec(text)
  if (status === 0 && done) return { executions: Number(done[1]), edges: Number(done[2]) }
  throw new Error(
    `${text.replace(/^(#\d+\s|\s+NEW_FUNC).*\n/gm, '')}\nThe loader "${loader}" failed.`,
  )
}

/**
 * Prints how many lines of each folder of the core ran.
 * @param {string} program
 * @param {readonly string[]} loaders
 */
function reportLines(program, loaders) {
  const merged = join(PROFILES, 'merged.profdata')
  const profiles = loaders.map((loader) => environmentFor(loader).LLVM_PROFILE_FILE)
  execFileSync(llvmTool('llvm-profdata'), ['merge', '-o', merged, ...profiles])
  const args = ['export', '-summary-only', program, `-instr-profile=${merged}`, join(root, 'cpp')]
  /** @type {{ filename: string, summary: { lines: { count: number, covered: number } } }[]} */
  const files = JSON.parse(execFileSync(llvmTool('llvm-cov'), args).toString()).data[0].files
  /** @type {Record<string, { covered: number, lines: number }>} */
  const folders = {}
  for (const { filename, summary } of files) {
    const folder = filename.slice(filename.lastIndexOf('cpp/'), filename.lastIndexOf('/'))
    folders[folder] ??= { covered: 0, lines: 0 }
    folders[folder].covered += summary.lines.covered
    folders[folder].lines += summary.lines.count
  }
  console.table(folders)
}

await runAsScript(import.meta.url, async () => {
  const { values, positionals } = parseArgs({
    options: { seconds: { type: 'string', default: '60' }, replay: { type: 'string' } },
    allowPositionals: true,
  })
  const seconds = Number(values.seconds)
  if (!Number.isInteger(seconds) || seconds < 1) throw new Error('--seconds takes a whole number')
  const build = { folder: FOLDER, compiler: llvmTool('clang++'), flags: FLAGS }
  const program = await buildProgram('tests/cpp/fuzz/main.cpp', build)
  const listing = execFileSync(program, { env: environmentFor('list') })
  const known = listing.toString().trim().split('\n')
  checkNames('loader', positionals, known)
  if (values.replay) {
    if (positionals.length !== 1) throw new Error('Name the one loader that reads this input')
    return run(program, [resolve(values.replay)], { env: environmentFor(positionals[0]) })
  }

  const loaders = positionals.length > 0 ? positionals : known
  rmSync(PROFILES, { recursive: true, force: true })
  const share = Math.ceil(seconds / loaders.length)
  for (const loader of loaders) {
    const { executions, edges } = fuzz(program, loader, share)
    console.log(`${loader}: ${executions} executions in ${share} s, ${edges} edges`)
  }
  reportLines(program, loaders)
})
