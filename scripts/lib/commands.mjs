import { spawn } from 'node:child_process'
import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { basename, delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { root } from './files.mjs'

/**
 * Runs a program in the checkout, without a shell. Its output goes to standard error, because
 * `npm pack --json` and the like run these scripts and own standard output.
 * @param {string} program
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export function run(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: root, stdio: ['ignore', 2, 2], ...options })
    child.on('error', (error) => reject(new Error(`Cannot run ${program}: ${error.message}`)))
    child.on('close', (status, signal) => {
      if (status === 0) resolve()
      else reject(new Error(`${basename(program)} failed (${signal ?? `exit status ${status}`})`))
    })
  })
}

/**
 * Runs a command of an installed package.
 * @param {string} name the package
 * @param {string} command
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export async function runTool(name, command, args, options) {
  const folder = join(root, 'node_modules', name)
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  await run(process.execPath, [join(folder, bin[command]), ...args], options).catch((cause) => {
    throw new Error(`${command} failed`, { cause })
  })
}

/**
 * Runs the npm that started this script if there is one, since Windows needs a shell to find npm.
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function runNpm(args, options) {
  const cli = process.env.npm_execpath
  if (cli?.endsWith('npm-cli.js')) return run(process.execPath, [cli, ...args], options)
  return run('npm', args, options)
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {...string} names
 * @returns {string | undefined}
 */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  const suffix = process.platform === 'win32' ? '.exe' : ''
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name + suffix)))
    .find(isExecutable)
}

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/**
 * Runs one job a core. Every item gets its turn, so that one run reports every failure.
 * @template T
 * @param {readonly T[]} items
 * @param {(item: T) => Promise<void>} job
 */
export async function inParallel(items, job) {
  const waiting = items.values()
  /** @type {unknown[]} */
  const failures = []
  const drain = async () => {
    for (const item of waiting) await job(item).catch((error) => failures.push(error))
  }
  await Promise.all(Array.from({ length: availableParallelism() }, drain))
  if (failures.length > 0) throw failures[0]
}

/**
 * Calls `main` if the module is the script that Node was started with, and reports a failure in
 * one line.
 * @param {string} moduleUrl
 * @param {() => Promise<unknown>} main
 */
export async function runAsScript(moduleUrl, main) {
  const script = process.argv[1]
  if (!script || realpathSync(script) !== fileURLToPath(moduleUrl)) return
  try {
    await main()
  } catch (error) {
    console.error(error instanceof Error ? error.message : error)
    process.exitCode = 1
  }
}

/** @param {...string} names */
export function needProgram(...names) {
  const program = findProgram(...names)
  if (!program) throw new Error(`Install ${names[0]} and put it on PATH`)
  return program
}

/**
 * Refuses a name from the command line that is none of the known ones.
 * @type {(kind: string, names: readonly string[], known: readonly string[]) => void}
 */
export function checkNames(kind, names, known) {
  const unknown = names.find((name) => !known.includes(name))
  if (unknown !== undefined) throw new Error(`No ${kind} ${unknown}; there are ${known.join(', ')}`)
}
