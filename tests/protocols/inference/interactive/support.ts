import { overflow } from '../../../../ts/protocols/inference/interactive/clear.js'
import { chooseMethod } from '../../../../ts/protocols/inference/interactive/linear/index.js'
import { scheduleOf } from '../../../../ts/protocols/inference/interactive/schedule.js'
import { ClientSession, serve } from '../../../../ts/protocols/inference/interactive/sessions.js'
import { fanInOf, outputSizeOf } from '../../../../ts/runtime/convolution.js'
import { localLinks } from '../../../../ts/runtime/link.js'
import { loadCore } from '../../../../ts/runtime/load-core.js'
import { Ring } from '../../../../ts/schemes/rlwe/ring.js'
import { Secret } from '../../../../ts/schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../../../ts/schemes/rlwe/switching-keys.js'
import { Line } from '../../../../ts/schemes/two-party/line.js'
import type { Random } from '../../../support/random.js'

export const core = await loadCore()
export const NONE = { weights: new Int32Array(), biases: new Float64Array() }

/** Both parties in this thread. Steps without `sources` read the tensor before them. */
export async function connect(input, given, hooks = {}) {
  const steps = given.map((step, at) => ({ name: `step ${at}`, sources: [at], ...step }))
  const parameters = given.map((step) => step.parameters ?? NONE)
  const schedule = scheduleOf({ input, steps })
  const links = localLinks()
  const [line, far] = links.map((link) => new Line(core, link, new Uint8Array(16)))
  serve(core, schedule, parameters, far, hooks).catch((error) => links[1].close(error))
  const session = await ClientSession.open(core, schedule, line)
  const run = async (values, afterStep?) => {
    const { output } = await session.run(Float64Array.from(values), afterStep)
    if (!output) throw overflow()
    return [...output]
  }
  return { schedule, parameters, session, line, run }
}

/** Both parties' keys for one layer's plan. */
export function keysFor({ flooded, keyElements }) {
  const ring = new Ring(core, flooded.ring)
  const secret = Secret.generate(ring)
  const switching = SwitchingKeys.generate(secret, keyElements)
  return { ring, secret, keys: { ring, publicKey: secret.generatePublicKey(), switching } }
}

export function randomAxis(random: Random, longest: number) {
  const [inputs, kernel, stride, dilation] = [
    random.int(1, longest),
    random.int(1, 4),
    random.int(1, 3),
    random.int(1, 2),
  ]
  const span = (kernel - 1) * dilation + 1
  const before = random.int(0, 2)
  const padded = Math.max(span, before + inputs + random.int(0, 2))
  return {
    inputs,
    outputs: Math.floor((padded - span) / stride) + 1,
    kernel,
    stride,
    dilation,
    before,
  }
}

export function randomShape(random: Random, longest = 12, channels = 4) {
  const groups = random.pick([1, 1, 2, 3])
  return {
    inputChannels: groups * random.int(1, channels),
    outputChannels: groups * random.int(1, channels),
    groups,
    rows: randomAxis(random, longest),
    columns: randomAxis(random, longest),
  }
}

/** With weights that use nearly all of the gain. */
export function linearStep(random: Random, shape, inputBits: number, gainBits: number, method?) {
  const most = Math.floor((2 ** gainBits - 2) / fanInOf(shape))
  const half = 2 ** (inputBits - 1)
  const parameters = {
    weights: Int32Array.from(random.ints(shape.outputChannels * fanInOf(shape), -most, most)),
    biases: Float64Array.from(random.ints(outputSizeOf(shape), -half, half)),
  }
  const task = { shape, bits: inputBits + gainBits, gainBits }
  return {
    kind: 'linear',
    shape,
    gainBits,
    method: method ?? chooseMethod(task, 'test'),
    parameters,
  }
}

/** By the definition, on big integers. */
export function convolveByHand({ shape, parameters: { weights, biases } }, input: number[]) {
  const { inputChannels, outputChannels, groups, rows, columns } = shape
  const channels = inputChannels / groups
  return Array.from(biases, (bias: number, at) => {
    const out = Math.floor(at / (rows.outputs * columns.outputs))
    let sum = BigInt(bias)
    for (let tap = 0; tap < fanInOf(shape); tap++) {
      const channel =
        Math.floor(out / (outputChannels / groups)) * channels +
        Math.floor(tap / (rows.kernel * columns.kernel))
      const y =
        (Math.floor(at / columns.outputs) % rows.outputs) * rows.stride +
        (Math.floor(tap / columns.kernel) % rows.kernel) * rows.dilation -
        rows.before
      const x =
        (at % columns.outputs) * columns.stride +
        (tap % columns.kernel) * columns.dilation -
        columns.before
      if (y < 0 || x < 0 || y >= rows.inputs || x >= columns.inputs) continue
      sum +=
        BigInt(weights[out * fanInOf(shape) + tap]) *
        BigInt(input[(channel * rows.inputs + y) * columns.inputs + x])
    }
    return Number(sum)
  })
}
