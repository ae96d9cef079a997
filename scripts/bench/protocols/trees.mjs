// SHIELD's example tree and skl2onnx's iris forest, on encrypted features over HTTP.
import assert from 'node:assert/strict'
import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { branch, leaf, writeForest } from '../../../tests/support/forests.ts'
import { runFloat } from '../../../tests/support/onnxruntime.ts'
import { readIris, readTestData } from '../data.mjs'
import { printTable, short, size, unlessMissing } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { mediansByField, timed } from '../timing.mjs'

const TIMED_FLOWERS = 6
const FLOWERS = 150

/** @typedef {{ onnx: Uint8Array, range: inference.CompileOptions['range'], rows: number[][], expected: number[][] }} Case */

/**
 * Figure 1 and equation 11 of Khedr, Gulak and Vaikuntanathan's SHIELD, four times on all 16 inputs.
 * @returns {Case}
 */
function shieldTree() {
  const [L1, L2, L3, L4, L5] = [10, 20, 30, 40, 50]
  /** @type {(a: number, ifOne: any, ifZero: any) => any} */
  const choose = (a, ifOne, ifZero) => branch(a - 1, 'GT', 0.5, ifOne, ifZero)
  const tree = choose(
    1,
    choose(3, leaf(L5), leaf(L4)),
    choose(2, choose(4, leaf(L3), leaf(L2)), leaf(L1)),
  )
  const rows = Array.from({ length: 64 }, (_, row) => [0, 1, 2, 3].map((bit) => (row >> bit) & 1))
  const expected = rows.map(([a1, a2, a3, a4]) => [
    a1 * (a3 * L5 + (1 - a3) * L4) + (1 - a1) * (a2 * (a4 * L3 + (1 - a4) * L2) + (1 - a2) * L1),
  ])
  return { onnx: writeForest({ features: 4, trees: [tree] }), range: [0, 1], rows, expected }
}

/**
 * @param {number} count rows, evenly spread over the classes
 * @returns {Promise<Case>}
 */
async function irisForest(count) {
  const onnx = readTestData('onnx/skl2onnx-rf-iris.onnx')
  const all = readIris()
  assert.equal(all.length, FLOWERS)
  const step = Math.ceil(FLOWERS / count)
  const rows = all.filter((_, at) => at % step === 0).map((row) => row.slice(0, 4))
  return { onnx, range: [0, 8], rows, expected: await runFloat(onnx, [1, 4], rows) }
}

/** @param {string} name @param {Case} given */
async function measure(name, { onnx, range, rows, expected }) {
  const service = await inference.compile(onnx, { range })
  const server = await createServer({ services: { trees: service }, workers: 1 })
  try {
    const client = await inference.connect(`${await server.listen(0)}/trees`)
    const runs = []
    for (const [at, row] of rows.entries()) {
      const unitMs = timeUnit()
      const [{ output, cost }, totalMs] = await timed(() => client.run(row))
      runs.push({ unitMs, totalMs, serverMs: cost.serverMs })
      assert.deepEqual(output, expected[at], `${name}, row ${at}`)
    }
    await client.close()
    const { unitMs, totalMs, serverMs } = mediansByField(runs)
    const { keyBytes, uploadBytes, downloadBytes, input } = service.plan
    return {
      Model: name,
      'Rows, all right': rows.length,
      'Encrypted bits': input.bits?.reduce((total, bits) => total + bits) ?? 0,
      'Server (ms)': short(serverMs),
      'Round trip (R)': short(totalMs / unitMs),
      Up: size(uploadBytes),
      Down: size(downloadBytes),
      'Keys, once': size(keyBytes),
    }
  } finally {
    await server.close()
  }
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkTrees(settings) {
  const rows = [await measure("SHIELD's figure 1", shieldTree())]
  const forest = await unlessMissing(() => irisForest(settings.count(TIMED_FLOWERS)))
  if (forest) rows.push(await measure('skl2onnx-rf-iris', forest))
  printTable('', rows)
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkIris(settings) {
  const forest = await irisForest(settings.count(FLOWERS))
  await measure('skl2onnx-rf-iris', forest)
  console.log(`\nEncrypted, the forest equals onnxruntime on all ${forest.rows.length} rows.`)
}
