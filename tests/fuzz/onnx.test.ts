import * as inference from 'cipherloom/inference'
import { evaluateFloat } from '../../dist/compiler/evaluate.js'
import { evaluateLayers } from '../../dist/compiler/evaluate-layers.js'
import { readModel } from '../../dist/formats/onnx/index.js'
import { readLayers } from '../../dist/formats/onnx/layers/index.js'
import { loadHost } from '../../dist/protocols/hosts.js'
import { always, type Dice, fuzz, type Target } from './support/campaign.js'
import { classifier, layeredNetwork, polynomialNetwork, regressor } from './support/models.js'
import { mutateBytes } from './support/mutate-bytes.js'
import { mutateProtobuf } from './support/mutate-protobuf.js'

const inputOf = (shape: readonly number[]) =>
  new Float64Array(shape.reduce((size, length) => size * length, 1)).fill(0.5)

/** Compiling a network is slow, so far more mutants stop at its graph. */
function graphTarget(name: string, model: Uint8Array, read, evaluate): Target {
  return {
    name,
    cases: 200,
    async run({ forge, use }) {
      const { graph, inputShape } = read(forge(model))
      await use(() => evaluate(graph, inputOf(inputShape)))
    },
  }
}

function modelTarget(name: string, cases: number, model: Uint8Array, options = {}): Target {
  return {
    name,
    cases,
    async run({ forge, use }) {
      const service = await inference.compile(forge(model), { range: [-1, 1], ...options })
      await use(() => service.runInClear(inputOf(service.plan.input.shape)))
      await loadHost(service.toBytes()).catch((cause) => {
        throw new Error('A server refuses what the compiler wrote.', { cause })
      })
    },
  }
}

const mutate = (bytes: Uint8Array, dice: Dice) =>
  (dice(4) ? mutateProtobuf : mutateBytes)(bytes, dice)

fuzz(always(mutate), [
  graphTarget('one round, read', polynomialNetwork, readModel, evaluateFloat),
  graphTarget('interactive, read', layeredNetwork, readLayers, evaluateLayers),
  modelTarget('one round', 4, polynomialNetwork),
  modelTarget('one round, exact', 4, polynomialNetwork, { exact: true }),
  modelTarget('interactive', 8, layeredNetwork, { interactive: true }),
  modelTarget('tree classifier', 100, classifier),
  modelTarget('tree regressor', 100, regressor),
])
