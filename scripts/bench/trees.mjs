// SHIELD's example tree and skl2onnx's iris forest, on encrypted features over HTTP.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { branch, leaf, writeForest } from '../../tests/support/forests.ts'
import { runFloat } from '../../tests/support/onnxruntime.ts'
import { median, printTable, short, size, time } from './report.mjs'
import { unitOperation } from './seal.mjs'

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
 * @param {string} data
 * @param {string} iris the path of scikit-learn's iris.csv
 * @returns {Promise<Case>}
 */
async function irisForest(data, iris) {
  const onnx = readFileSync(join(data, 'onnx', 'skl2onnx-rf-iris.onnx'))
  const lines = readFileSync(iris, 'utf8').trim().split('\n').slice(1)
  const rows = lines.map((line) => line.split(',').slice(0, 4).map(Number))
  assert.equal(rows.length, 150)
  return { onnx, range: [0, 8], rows, expected: await runFloat(onnx, [1, 4], rows) }
}

/** @param {string} name @param {Case} given */
async function measure(name, { onnx, range, rows, expected }) {
  const unit = unitOperation()
  const service = await inference.compile(onnx, { range })
  const server = await createServer({ services: { trees: service }, workers: 1 })
  try {
    const client = await inference.connect(`${await server.listen(0)}/trees`)
    /** @type {Record<'unitMs' | 'totalMs' | 'serverMs', number>[]} */
    const runs = []
    for (const [at, row] of rows.entries()) {
      const unitMs = time(unit)
      const started = performance.now()
      const { output, cost } = await client.run(row)
      runs.push({ unitMs, totalMs: performance.now() - started, serverMs: cost.serverMs })
      assert.deepEqual(output, expected[at], `${name}, row ${at}`)
    }
    await client.close()
    const [unitMs, totalMs, serverMs] = /** @type {const} */ ([
      'unitMs',
      'totalMs',
      'serverMs',
    ]).map((field) => median(runs.map((run) => run[field])))
    const { keyBytes, single, input } = service.plan
    return {
      Model: name,
      'Rows, all right': rows.length,
      Bits: input.bits?.reduce((total, bits) => total + bits) ?? 0,
      'Server (ms)': short(serverMs),
      'Round trip (ms)': short(totalMs),
      'Round trip (R)': short(totalMs / unitMs),
      Up: size(single.uploadBytes),
      Down: size(single.downloadBytes),
      'Keys, once': size(keyBytes),
    }
  } finally {
    await server.close()
  }
}

export async function benchmarkTrees() {
  const { CIPHERLOOM_TEST_DATA: data, CIPHERLOOM_IRIS: iris } = process.env
  const rows = [await measure("SHIELD's figure 1", shieldTree())]
  if (data && iris) rows.push(await measure('skl2onnx-rf-iris', await irisForest(data, iris)))
  else
    console.log(
      "\nSkipping iris: set CIPHERLOOM_TEST_DATA, and CIPHERLOOM_IRIS to scikit-learn's iris.csv.",
    )
  printTable('Trees on encrypted features, on loopback. Medians over the rows.', rows)
}
