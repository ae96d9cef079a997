// The candidates for the hash of oblivious transfer, and the cost of a whole transfer.
import { localLinks } from '../../../dist/runtime/link.js'
import { loadCore } from '../../../dist/runtime/load-core.js'
import { Ring } from '../../../dist/schemes/rlwe/ring.js'
import { Secret } from '../../../dist/schemes/rlwe/secret.js'
import {
  BASE_PLAN,
  offerBaseSeeds,
  takeBaseSeeds,
} from '../../../dist/schemes/two-party/base-transfers.js'
import { Line } from '../../../dist/schemes/two-party/line.js'
import { Transfers } from '../../../dist/schemes/two-party/transfers.js'
import { loadKernels } from '../kernel-module.mjs'
import { printTable, short } from '../report.mjs'
import { mediansInTurn, time, timed } from '../timing.mjs'

const COUNT = 2 ** 20
const ROUNDS = 9
const HASHES = {
  'ChaCha20, four at once': 'chacha',
  'Keccak, two at once': 'keccak',
  'AES by tables, two blocks': 'aes',
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkTransfers(settings) {
  const [wasm, count] = [await loadKernels(), settings.count(ROUNDS)]
  const sides = await connect()
  const transfer = () => Promise.all(sides.map((side) => side.randomBits(COUNT / 32)))
  const times = await mediansInTurn(
    [
      ...Object.values(HASHES).map((name) => () => time(() => wasm[`bench_pads_${name}`](COUNT))),
      async () => (await timed(transfer))[1],
    ],
    count,
  )
  printTable(
    `Medians of ${count} rounds.`,
    [...Object.keys(HASHES), 'A whole transfer, both sides'].map((Work, at) => ({
      Work,
      'Each (ns)': short((times[at] * 1e6) / COUNT),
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
