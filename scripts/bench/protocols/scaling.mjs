// Ten times the batch, the table and the vector, against the time.
import assert from 'node:assert/strict'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import * as ole from 'cipherloom/ole'
import * as program from 'cipherloom/program'
import { smallModel } from '../../../tests/server/small-model.ts'
import { logitError, MOST_CKKS_ERROR } from '../logits.mjs'
import { printTable, short } from '../report.mjs'
import { mediansInTurn, timed } from '../timing.mjs'
import { withHost } from './hosting.mjs'
import { rowAt } from './lookup.mjs'
import { MODELS, prepare } from './models.mjs'

/**
 * Sets a workload up at one size, and gives `use` a function that runs it, checks it and times it.
 * @typedef {<T>(size: number, use: (run: () => Promise<number>) => Promise<T>) => Promise<T>} Workload
 */

const WARM_UP_ROUNDS = 1
/** Each smaller size already fills several ciphertexts, so that no idle slots flatter the ratio. */
const CASES = [
  { Work: 'LoLa-Small, images one by one', size: 10, rounds: 3, workload: images },
  { Work: 'A network of 4 inputs, a row in each slot', size: 8192, rounds: 3, workload: slots },
  { Work: 'Lookup, rows', size: 100_000, rounds: 7, workload: table },
  { Work: 'A program that squares a vector, values', size: 40_960, rounds: 5, workload: vector },
  { Work: 'Vector OLE, values', size: 81_920, rounds: 7, workload: evaluations },
]

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkScaling(settings) {
  const rows = []
  for (const { Work, size: usual, rounds, workload } of CASES) {
    const size = settings.isQuick ? Math.ceil(usual / 100) : usual
    const [small, large] = await workload(size, (runSmall) =>
      workload(10 * size, (runLarge) =>
        mediansInTurn([runSmall, runLarge], settings.count(rounds), WARM_UP_ROUNDS),
      ),
    )
    rows.push({
      Work,
      Size: size.toLocaleString('en'),
      'Time (ms)': short(small),
      'At ten times the size (ms)': short(large),
      Ratio: `${(large / small).toFixed(1)}x`,
    })
  }
  printTable('', rows)
}

/** @type {<T>(action: () => T | Promise<T>, check: (result: T) => void) => Promise<number>} */
async function timeAndCheck(action, check) {
  const [result, ms] = await timed(action)
  check(result)
  return ms
}

/** @type {Workload} */
async function images(size, use) {
  const { service, inputs } = await prepare(MODELS['LoLa-Small'](), {}, size)
  return batchOf(service, inputs, 'packed', use)
}

/** @type {Workload} */
async function slots(size, use) {
  const service = await inference.compile(smallModel, { range: [-1, 1] })
  const inputs = Array.from({ length: size }, (_, row) =>
    [0, 1, 2, 3].map((at) => Math.sin(row + at)),
  )
  return batchOf(service, inputs, 'slots', use)
}

/**
 * @template T
 * @param {inference.InferenceService} service
 * @param {inference.Input[]} inputs
 * @param {'packed' | 'slots'} layout
 * @param {(run: () => Promise<number>) => Promise<T>} use
 */
function batchOf(service, inputs, layout, use) {
  const last = service.runInClear(inputs[inputs.length - 1])
  return withHost(service, async ({ url }) => {
    const client = await inference.connect(url)
    return use(() =>
      timeAndCheck(
        () => client.runBatch(inputs, { layout }),
        ({ outputs }) => assert(logitError(last, outputs[inputs.length - 1]) < MOST_CKKS_ERROR),
      ),
    ).finally(() => client.close())
  })
}

/** @type {Workload} */
async function table(size, use) {
  function* rows() {
    for (let index = 0; index < size; index++) yield rowAt(index)
  }
  return withHost(await lookup.compile(rows(), { key: 'phone' }), async ({ url }) => {
    const [client, row] = [await lookup.connect(url), rowAt(size >> 1)]
    return use(() =>
      timeAndCheck(
        () => client.run(row.phone),
        ({ output }) => assert.deepEqual(output, [row]),
      ),
    ).finally(() => client.close())
  })
}

/** @type {Workload} */
async function vector(length, use) {
  const inputs = { x: program.integer(-100, 100, { length }) }
  const x = Array.from({ length }, (_, at) => (at % 201) - 100)
  const squares = x.map((value) => value * value)
  return withHost(await program.compile(inputs, ({ x }) => x.square()), async ({ url }) => {
    const client = await program.connect(url)
    return use(() =>
      timeAndCheck(
        () => client.run({ x }),
        ({ output }) => assert.deepEqual(output, squares),
      ),
    ).finally(() => client.close())
  })
}

/** @type {Workload} */
async function evaluations(length, use) {
  const receiver = await ole.createReceiver({ modulus: 2 ** 32 })
  const sender = await ole.createSender(receiver.setup)
  const values = Array.from({ length }, (_, at) => at)
  const expected = values.map((value) => 4 * value)
  return use(() =>
    timeAndCheck(
      () => receiver.finish(sender.respond(receiver.request(3), values, values)),
      (outputs) => assert.deepEqual(outputs, expected),
    ),
  )
}
