// Builds tables with the command line, serves each from a process of its own, and checks every answer.

import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as lookup from 'cipherloom/lookup'
import { root } from '../../lib/files.mjs'
import { median, printTable, short, size } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { withHost } from './hosting.mjs'

const QUERIES = 21
const ROWS_A_WRITE = 10_000
const PEAK_MODULE = JSON.stringify(new URL('../peak-memory.mjs', import.meta.url))
const PRINT_PEAK = `data:text/javascript,import{peakMemory}from${PEAK_MODULE};process.on("exit",()=>console.error(peakMemory()/1024))`

/**
 * 100 bytes of text.
 * @param {number} index
 */
export const rowAt = (index) => ({
  phone: `+1${String(index).padStart(10, '0')}`,
  name: `Person ${index}`.padEnd(28, '.'),
  address: `${(index * 7919) % 10_007} High Street`.padEnd(60, '.'),
})

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkLookup(settings) {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-lookup-'))
  try {
    const rows = []
    for (const count of settings.isQuick ? [ROWS_A_WRITE] : [100_000, 1_000_000]) {
      rows.push(await measure(count, folder))
    }
    printTable('', rows)
  } finally {
    rmSync(folder, { recursive: true })
  }
  if (!settings.isQuick) measureRefusal()
}

/**
 * @param {number} count
 * @param {string} folder
 */
async function measure(count, folder) {
  const [csv, file] = ['table.csv', 'table.loom'].map((name) => join(folder, name))
  writeFileSync(csv, 'phone,name,address\n')
  for (let first = 0; first < count; first += ROWS_A_WRITE) {
    const lines = Array.from({ length: ROWS_A_WRITE }, (_, at) => Object.values(rowAt(first + at)))
    appendFileSync(csv, `${lines.join('\n')}\n`)
  }
  const build = runNode(['dist/cli/main.js', 'build', 'table', csv, '--key', 'phone', '-o', file])
  return withHost({ toBytes: () => readFileSync(file) }, async ({ url, peakMemory }) => {
    const client = await lookup.connect(url)
    const [serverMs, clientMs, unitMs] = /** @type {number[][]} */ ([[], [], []])
    for (let query = 0; query < QUERIES; query++) {
      // The last is a miss.
      const index = Math.floor((query * count) / (QUERIES - 1))
      const { output, cost } = await client.run(rowAt(index).phone)
      if (!isDeepStrictEqual(output, index < count ? [rowAt(index)] : []))
        throw new Error(`Row ${index} of ${count} came back wrong`)
      serverMs.push(cost.serverMs)
      clientMs.push(cost.encryptMs + cost.decryptMs)
      unitMs.push(timeUnit())
    }
    await client.close()
    return {
      Rows: count.toLocaleString('en'),
      'Server (ms)': short(median(serverMs)),
      'Server (R)': short(median(serverMs) / median(unitMs)),
      'Client (ms)': short(median(clientMs)),
      Keys: size(client.plan.keyBytes),
      Up: size(client.plan.uploadBytes),
      Down: size(client.plan.downloadBytes),
      File: size(statSync(file).size),
      'Server memory': size(await peakMemory()),
      'Build (s)': short(build.seconds),
      'Build memory': size(build.peakBytes),
    }
  })
}

function measureRefusal() {
  const script = `
    import { compile } from 'cipherloom/lookup'
    const rowAt = ${rowAt}
    function* endless() { for (let index = 0; ; index++) yield rowAt(index) }
    await compile(endless(), { key: 'phone' }).catch((error) => console.log(error.code))`
  const { stdout, seconds, peakBytes } = runNode(['--input-type=module', '--eval', script])
  if (stdout.trim() !== 'LIMIT_EXCEEDED') throw new Error(`An endless table gave ${stdout}`)
  console.log(`\nAn endless table is refused after ${short(seconds)} s, at ${size(peakBytes)}.`)
}

/** @param {string[]} args */
function runNode(args) {
  const started = performance.now()
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', PRINT_PEAK, ...args],
    {
      cwd: root,
      encoding: 'utf8',
    },
  )
  if (status !== 0) throw new Error(stderr)
  const peakBytes = 1024 * Number(stderr.trim().split('\n').at(-1))
  return { stdout, peakBytes, seconds: (performance.now() - started) / 1e3 }
}
