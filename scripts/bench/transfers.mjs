// The candidates for the hash of oblivious transfer, and the cost of a whole transfer.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { localLinks } from '../../dist/runtime/link.js'
import { loadCore } from '../../dist/runtime/load-core.js'
import { Ring } from '../../dist/schemes/rlwe/ring.js'
import { Secret } from '../../dist/schemes/rlwe/secret.js'
import {
  BASE_PLAN,
  offerBaseSeeds,
  takeBaseSeeds,
} from '../../dist/schemes/two-party/base-transfers.js'
import { Line } from '../../dist/schemes/two-party/line.js'
import { Transfers } from '../../dist/schemes/two-party/transfers.js'
import { buildCore } from '../build-core.mjs'
import { root } from '../lib/files.mjs'
import { median, printTable, short, time } from './report.mjs'

const COUNT = 2 ** 20
const ROUNDS = 9
const HASHES = {
  'ChaCha20, four at once': 'chacha',
  'Keccak, two at once': 'keccak',
  'AES by tables, two blocks': 'aes',
}

export async function benchmarkTransfers() {
  await buildCore({ tests: true })
  const imports = { env: { emscripten_notify_memory_growth() {} } }
  const { instance } = await WebAssembly.instantiate(
    readFileSync(join(root, 'build/test-simd.wasm')),
    imports,
  )
  const wasm = /** @type {Record<string, (count?: number) => number>} */ (instance.exports)
  wasm._initialize()
  const sides = await connect()
  /** @type {number[][]} */
  const rounds = []
  for (let round = 0; round < ROUNDS; round++) {
    const hashes = Object.values(HASHES).map((name) => time(() => wasm[`test_pads_${name}`](COUNT)))
    const started = performance.now()
    await Promise.all(sides.map((side) => side.randomBits(COUNT / 32)))
    rounds.push([...hashes, performance.now() - started])
  }
  printTable(
    `Oblivious transfer, medians of ${ROUNDS} rounds:`,
    [...Object.keys(HASHES), 'A whole transfer, both sides'].map((Work, at) => ({
      Work,
      'Each (ns)': short((median(rounds.map((times) => times[at])) * 1e6) / COUNT),
    })),
  )
}

async function connect() {
  const core = await loadCore()
  const [near, far] = localLinks().map((link) => new Line(core, link, new Uint8Array(16)))
  const secret = Secret.generate(new Ring(core, BASE_PLAN.ring))
  const keys = await Promise.all([
    takeBaseSeeds(near, secret),
    offerBaseSeeds(far, secret.ring, secret.generatePublicKey()),
  ])
  return [new Transfers(core, near, 'client', keys[0]), new Transfers(core, far, 'server', keys[1])]
}
