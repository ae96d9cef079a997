import { env, InferenceSession, Tensor } from 'onnxruntime-web'
import { expect } from 'vitest'
import { evaluateFloat } from '../../../ts/compiler/evaluate.js'
import { evaluateLayers } from '../../../ts/compiler/evaluate-layers.js'
import type { Graph } from '../../../ts/compiler/graph.js'
import { type ImportedModel, readModel } from '../../../ts/formats/onnx/index.js'
import { type ImportedLayers, readLayers } from '../../../ts/formats/onnx/layers/index.js'
import type { ModelEnds } from '../../../ts/formats/onnx/trace.js'
import { sizeOf } from '../../../ts/runtime/shape.js'
import type { Random } from '../../support/random.js'
import { expectWellFormedLayers } from './onnx-layers.js'

env.wasm.numThreads = 1

/** Checks the promises that graph.ts makes to later stages. */
export function expectWellFormed({ nodes }: Graph): void {
  const used = new Set([nodes.length - 1])
  expect(nodes.findLastIndex((node) => node.kind === 'input')).toBe(0)
  expect(nodes.at(-1)?.kind).toBe('linear')
  nodes.forEach((node, index) => {
    const earlier = nodes.slice(0, index)
    if (node.kind === 'product') {
      expect([earlier[node.left].size, earlier[node.right].size]).toEqual([node.size, node.size])
      used.add(node.left).add(node.right)
    }
    if (node.kind !== 'linear') return
    expect(node.bias.length).toBe(node.size)
    expect(new Set(node.terms.map((term) => term.source)).size).toBe(node.terms.length)
    for (const { source, matrix } of node.terms) {
      const { rows, columns, rowStart, column, value } = matrix
      used.add(source)
      expect(earlier[source].kind).not.toBe('linear')
      expect([rows, columns]).toEqual([node.size, earlier[source].size])
      expect([column.length, value.length]).toEqual([rowStart[rows], rowStart[rows]])
      const starts = new Set(rowStart)
      const rises = (at: number, i: number): boolean => at > (starts.has(i) ? -1 : column[i - 1])
      expect(column.every((at, i) => rises(at, i) && at < columns)).toBe(true)
    }
  })
  expect(used.size).toBe(nodes.length)
}

function activate(scores: Float64Array, activation: ImportedModel['activation']): Float64Array {
  if (activation === 'none') return scores
  const logTotal = Math.log(scores.reduce((sum, score) => sum + Math.exp(score), 0))
  return scores.map((score) =>
    activation === 'softmax' ? Math.exp(score - logTotal) : score - logTotal,
  )
}

/** A model as one of the two readers has it. */
export interface Reading extends ModelEnds {
  evaluate(input: Float32Array): Float64Array
}

export function inOneRound(bytes: Uint8Array): ImportedModel & Reading {
  const model = readModel(bytes)
  expectWellFormed(model.graph)
  return { ...model, evaluate: (input) => evaluateFloat(model.graph, input) }
}

export function asLayers(bytes: Uint8Array): ImportedLayers & Reading {
  const model = readLayers(bytes)
  expectWellFormedLayers(model.graph)
  const evaluate = (input: Float32Array) =>
    evaluateLayers(model.graph, input)[model.graph.layers.length]
  return { ...model, evaluate }
}

/** Runs the readings and onnxruntime on a random input, and compares shapes and values. */
export async function expectReadingsMatch(
  bytes: Uint8Array,
  readings: readonly Reading[],
  random: Random,
  context = '',
): Promise<void> {
  const [{ inputShape }] = readings
  const input = random.floats(sizeOf(inputShape))
  const session = await InferenceSession.create(bytes, {
    graphOptimizationLevel: 'disabled',
    logSeverityLevel: 3,
  })
  const outputs = await session.run({ [session.inputNames[0]]: new Tensor(input, inputShape) })
  const expected = outputs[session.outputNames[0]]
  await session.release()

  const values = expected.data as Float32Array
  const largest = Math.max(1, ...values.map(Math.abs))
  for (const reading of readings) {
    const actual = activate(reading.evaluate(input), reading.activation)
    expect([reading.outputShape, actual.length], context).toEqual([expected.dims, values.length])
    const error = Math.max(...actual.map((value, i) => Math.abs(value - values[i])))
    // onnxruntime computes in single precision.
    expect(error / largest, context).toBeLessThan(2e-5)
  }
}

export async function expectSameAsOnnxRuntime(
  bytes: Uint8Array,
  random: Random,
): Promise<ImportedModel> {
  const model = inOneRound(bytes)
  await expectReadingsMatch(bytes, [model], random)
  return model
}
