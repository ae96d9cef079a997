// One linear layer on shares by each method: table 6.5 of Bian's thesis, and other layers.
import assert from 'node:assert/strict'
import { randomInt } from 'node:crypto'
import { modulusBitsOf } from '../../../dist/analysis/ring-parameters.js'
import {
  chooseMethod,
  planLinear,
} from '../../../dist/protocols/inference/interactive/linear/index.js'
import { ByteReader } from '../../../dist/runtime/bytes.js'
import {
  convolve,
  fanInOf,
  inputSizeOf,
  outputSizeOf,
  pointwiseAxis,
} from '../../../dist/runtime/convolution.js'
import { loadCore } from '../../../dist/runtime/load-core.js'
import { Ring } from '../../../dist/schemes/rlwe/ring.js'
import { Secret } from '../../../dist/schemes/rlwe/secret.js'
import { switchingKeyBytes } from '../../../dist/schemes/rlwe/sizes.js'
import { SwitchingKeys } from '../../../dist/schemes/rlwe/switching-keys.js'
import { WordMath } from '../../../dist/schemes/two-party/words.js'
import { printTable, short, size } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { mediansByField } from '../timing.mjs'

/** @typedef {import('../../../dist/runtime/convolution.js').Convolution} Convolution */
/** @typedef {import('../../../dist/runtime/core.js').Core} Core */
/** @typedef {import('../../../dist/protocols/inference/interactive/linear/method.js').LinearPlan} Plan */
/** @typedef {{ shape: Convolution, weights: Int32Array }} Layer */

const ROUNDS = 3
const INPUT_BITS = 10
const METHODS = /** @type {const} */ (['ensei', 'coefficients', 'gazelle'])
/** The thesis's precisions, as bits of a weight. */
const PRECISIONS = { Binary: 1, Medium: 4, High: 6 }
const MOST_MATRIX_ENTRIES = 2 ** 24

/**
 * A square layer whose output is as large as its input.
 * @type {(side: number, inputChannels: number, kernel: number, outputChannels: number, groups?: number) => Convolution}
 */
const convolution = (side, inputChannels, kernel, outputChannels, groups = 1) => {
  const axis = { ...pointwiseAxis(side), kernel, before: kernel >> 1 }
  return { inputChannels, outputChannels, groups, rows: axis, columns: axis }
}
/** @type {(inputs: number, outputs: number) => Convolution} */
const dense = (inputs, outputs) => convolution(1, inputs, 1, outputs)

const THESIS_SHAPES = {
  '28×28×1, 5×5×5': convolution(28, 1, 5, 5),
  '32×32×32, 3×3×32': convolution(32, 32, 3, 32),
}
const OTHER_SHAPES = {
  'Depthwise 14×14×256, 3×3': convolution(14, 256, 3, 256, 256),
  'Dense 2048 to 1': dense(2048, 1),
  'Dense 1024 to 16': dense(1024, 16),
  'Dense 1024 to 1024': dense(1024, 1024),
  'Dense 4096 to 4096': dense(4096, 4096),
}

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkConvolution(settings) {
  const [core, rounds] = [await loadCore(), settings.count(ROUNDS)]
  /** @param {Record<string, Convolution>} shapes */
  const chosen = (shapes) => Object.entries(shapes).slice(0, settings.isQuick ? 1 : undefined)
  const thesisRows = chosen(THESIS_SHAPES).flatMap(([name, shape]) =>
    Object.entries(PRECISIONS).flatMap(([precision, bits]) =>
      compare(core, rounds, `${name}, ${precision}`, shape, bits),
    ),
  )
  printTable(`Medians of ${rounds} rounds.`, thesisRows)
  const otherRows = chosen(OTHER_SHAPES).flatMap(([name, shape]) =>
    compare(core, rounds, name, shape, PRECISIONS.High),
  )
  printTable('Other layers, with 6-bit weights:', otherRows)
}

/** @type {(core: Core, count: number, name: string, shape: Convolution, weightBits: number) => Record<string, string>[]} */
function compare(core, count, name, shape, weightBits) {
  const half = 2 ** (weightBits - 1)
  const draw = weightBits === 1 ? () => 2 * randomInt(2) - 1 : () => randomInt(-half, half)
  const layer = { shape, weights: new Int32Array(shape.outputChannels * fanInOf(shape)).map(draw) }
  const gainBits = 32 - Math.clz32(half * fanInOf(shape))
  const task = { shape, bits: INPUT_BITS + gainBits, gainBits }
  const input = new Float64Array(inputSizeOf(shape)).map(() =>
    randomInt(-(2 ** (INPUT_BITS - 1)), 2 ** (INPUT_BITS - 1)),
  )
  const [expected, chosen] = [convolve(shape, layer.weights, input), chooseMethod(task, name)]
  return METHODS.flatMap((method) => {
    const form = method === 'gazelle' ? asMatrix(layer) : layer
    const plan = form && planLinear(method, { ...task, shape: form.shape })
    if (!plan) return []
    const { ring, plainModulus } = plan.flooded
    const { unit, client, server, keys, upload, download } = mediansByField(
      measure(core, count, plan, form.weights, input, expected),
    )
    return {
      Layer: name,
      Method: method === chosen ? `${method} (chosen)` : method,
      'n, log q, log p': `${ring.degree}, ${modulusBitsOf(ring)}, ${Math.ceil(Math.log2(plainModulus))}`,
      'Client (R)': short(client / unit),
      'Server (R)': short(server / unit),
      'With keys (ms)': short(client + server + keys),
      'Estimate (ms)': short(plan.work / 1e6),
      Upload: size(upload),
      Download: size(download),
      'Rotation keys': size(plan.keyElements.length * switchingKeyBytes(ring)),
    }
  })
}

/**
 * Runs on uniform shares, and checks every result. The first round only warms up.
 * @param {Core} core
 * @param {number} count
 * @param {Plan} plan
 * @param {Int32Array} weights
 * @param {Float64Array} input
 * @param {Float64Array} expected
 */
function measure(core, count, plan, weights, input, expected) {
  const [math, ring, prime] = [
    new WordMath(core),
    new Ring(core, plan.flooded.ring),
    plan.flooded.plainModulus,
  ]
  const secret = Secret.generate(ring)
  const publicKey = secret.generatePublicKey()
  const own = math.uniform(input.length, prime)
  const theirs = math.add(math.of(input), math.affine(own, -1, 0, prime), prime)
  return Array.from({ length: 1 + count }, () => {
    const [switching, keys] = timedNow(() => {
      const made = SwitchingKeys.generate(secret, plan.keyElements)
      for (const element of plan.keyElements)
        core.call((frame) => frame.use(made.get(element) ?? assert.fail()))
      return made
    })
    const [request, encrypting] = timedNow(() => plan.encrypt(theirs, secret))
    const [{ reply, share }, server] = timedNow(() =>
      plan.respond(new ByteReader(request, 'request'), own, weights, {
        ring,
        publicKey,
        switching,
      }),
    )
    const [result, decrypting] = timedNow(() =>
      plan.decrypt(new ByteReader(reply, 'reply'), secret),
    )
    assert.deepEqual(math.add(share, result, prime), math.affine(math.of(expected), 1, 0, prime))
    switching.evict()
    timeUnit() // Refills the caches.
    return {
      unit: timeUnit(),
      client: encrypting + decrypting,
      server,
      keys,
      upload: request.length,
      download: reply.length,
    }
  }).slice(1)
}

/** @type {<Result>(operation: () => Result) => [Result, number]} */
const timedNow = (operation) => {
  const started = performance.now()
  return [operation(), performance.now() - started]
}

/**
 * The same map as a dense layer: column i is the output for a 1 at input i.
 * @type {(layer: Layer) => Layer | undefined}
 */
function asMatrix({ shape, weights }) {
  const [inputs, outputs] = [inputSizeOf(shape), outputSizeOf(shape)]
  if (inputs === shape.inputChannels) return { shape, weights }
  if (inputs * outputs > MOST_MATRIX_ENTRIES) return undefined
  const matrix = new Int32Array(inputs * outputs)
  for (let column = 0; column < inputs; column++) {
    const image = convolve(shape, weights, new Float64Array(inputs).fill(1, column, column + 1))
    for (let row = 0; row < outputs; row++) matrix[row * inputs + column] = image[row]
  }
  return { shape: dense(inputs, outputs), weights: matrix }
}
