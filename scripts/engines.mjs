// Starts PostgreSQL and Redis on loopback for tests and benchmarks, installing them if need be.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { findProgram } from './lib/commands.mjs'
import { cacheFolder, findConda, installFromConda, withCache } from './lib/tool-cache.mjs'

const DEBIAN_POSTGRES = '/usr/lib/postgresql'
/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined

/** @typedef {{ url: string, restart(): Promise<void>, pause(): Promise<void>, stop(): Promise<void> }} Engine */

/** @returns {Promise<Engine>} */
export async function startPostgres() {
  const debian = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : []
  const own = [
    findProgram('initdb'),
    ...debian.map((version) => join(DEBIAN_POSTGRES, version, 'bin/initdb')),
  ].find((path) => path && existsSync(path))
  // Root's own cache is closed to other users.
  const cache = NOBODY ? '/var/cache/cipherloom' : cacheFolder()
  const programs = own ? dirname(own) : await fromConda(cache, 'postgresql')
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-postgres-'))
  if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid)
  const options = { ...NOBODY, cwd: folder }
  const setup = [
    '-D',
    folder,
    '-U',
    'cipherloom',
    '-A',
    'trust',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ]
  execFileSync(join(programs, 'initdb'), setup, options)
  const port = await freePort()
  const flags = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '']
  return supervise({
    url: `postgres://cipherloom@127.0.0.1:${port}/postgres`,
    folder,
    start: () => spawn(join(programs, 'postgres'), flags, options),
    // As in a crash, it recovers from its log afterwards.
    signal: 'SIGQUIT',
  })
}

/**
 * It keeps nothing on the disk, so a restart loses every job.
 * @returns {Promise<Engine>}
 */
export async function startRedis() {
  const program =
    findProgram('redis-server') ??
    join(await fromConda(cacheFolder(), 'redis-server'), 'redis-server')
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-redis-'))
  const port = await freePort()
  const flags = ['--bind', '127.0.0.1', '--port', String(port), '--save', '']
  return supervise({
    url: `redis://127.0.0.1:${port}`,
    folder,
    start: () => spawn(program, flags, { cwd: folder }),
    signal: 'SIGKILL',
  })
}

/** @returns {Promise<number>} */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  await once(server.close(), 'close')
  return port
}

/** @type {(cache: string, name: string) => Promise<string>} */
async function fromConda(cache, name) {
  const conda = findConda()
  if (!conda) throw new Error(`Install ${name}, or put micromamba, mamba or conda on PATH`)
  await withCache(() => installFromConda(conda, join(cache, name), name))
  return join(cache, name, 'bin')
}

/**
 * @param {{ url: string, folder: string, signal: NodeJS.Signals, start(): import('node:child_process').ChildProcessWithoutNullStreams }} engine
 * @returns {Promise<Engine>}
 */
async function supervise({ url, folder, signal, start }) {
  /** @type {import('node:child_process').ChildProcess | undefined} */
  let child
  const kill = () => child?.kill(signal)
  const pause = async () => {
    if (child && kill()) await once(child, 'exit')
    child = undefined
  }
  const restart = async () => {
    await pause()
    const started = start()
    child = started
    await new Promise((resolve, reject) => {
      let log = ''
      for (const stream of [started.stdout, started.stderr]) {
        stream.on('data', (chunk) => {
          log = `${log}${chunk}`.slice(-4096)
          if (/ready to accept connections/i.test(log)) resolve(undefined)
        })
      }
      started.once('error', reject).once('exit', () => reject(new Error(log)))
    })
  }
  process.once('exit', kill)
  await restart()
  const stop = async () => {
    await pause()
    process.off('exit', kill)
    rmSync(folder, { recursive: true, force: true })
  }
  return { url, restart, pause, stop }
}
