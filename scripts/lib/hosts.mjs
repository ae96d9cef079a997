// Servers and workers as processes of their own, in a temporary folder.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from './files.mjs'

/**
 * @typedef {object} Host
 * @property {string} url empty for a worker
 * @property {(field?: 'VmRSS' | 'VmHWM') => number} memory in bytes, now or at its peak
 * @property {() => Promise<void>} kill
 * @typedef {{ flags?: string[], memoryBytes?: number }} Launch
 * @typedef {Record<string, { toBytes(): Uint8Array }>} Services
 * @typedef {{ start(command: 'serve' | 'worker', services: Services, launch?: Launch): Promise<Host> }} Hosts
 */

/** @param {(hosts: Hosts) => Promise<void>} use */
export async function withHosts(use) {
  const cwd = mkdtempSync(join(tmpdir(), 'cipherloom-hosts-'))
  /** @type {Host['kill'][]} */
  const kills = []
  /** @type {Hosts['start']} */
  const start = async (command, services, { flags = [], memoryBytes } = {}) => {
    const files = Object.entries(services).map(([name, service]) => {
      writeFileSync(join(cwd, `${name}.loom`), service.toBytes())
      return `${name}.loom`
    })
    const port = command === 'serve' && !flags.includes('--port') ? ['--port', '0'] : []
    const args = [
      join(root, 'dist/cli/main.js'),
      command,
      ...files,
      '--json',
      '--quiet',
      ...port,
      ...flags,
    ]
    const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] })
    const exited = once(child, 'exit')
    const kill = async () => {
      child.kill('SIGKILL')
      await exited
    }
    kills.push(kill)
    const [line] = await Promise.race([once(child.stdout, 'data'), exited])
    if (!Buffer.isBuffer(line)) throw new Error(`cipherloom ${command} did not start`)
    const memory = (field = 'VmRSS') => {
      const status = readFileSync(`/proc/${child.pid}/status`, 'utf8')
      return 1024 * Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1])
    }
    if (memoryBytes) {
      // As a container's limit would. The peak is the kernel's own, so no spike is missed.
      const watch = setInterval(() => {
        if (!(memory('VmHWM') > memoryBytes)) return
        console.error('The server passed its memory cap')
        process.exitCode = 1
        child.kill('SIGKILL')
      }, 100)
      child.once('exit', () => clearInterval(watch))
    }
    return { url: JSON.parse(String(line)).url ?? '', memory, kill }
  }
  try {
    await use({ start })
  } finally {
    await Promise.all(kills.map((kill) => kill()))
    rmSync(cwd, { recursive: true })
  }
}
