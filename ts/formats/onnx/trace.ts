import { sizeOf } from '../../runtime/shape.js'
import { located } from '../failures.js'
import { describeShape, quote } from '../wording.js'
import type { Budget } from './budget.js'
import { invalid, unsupported } from './failures.js'
import type { OnnxModel } from './model.js'
import type { OnnxNode } from './node.js'
import { type Builder, type Operator, Step } from './step.js'
import { finalSoftmax } from './support.js'
import { resolveAxis, type Tensor } from './tensor.js'
import { decodeTensor } from './tensor-data.js'

export interface ModelEnds {
  inputShape: number[]
  outputShape: number[]
  /** The last step, over the whole output, which is left to the client. */
  activation: 'none' | 'softmax' | 'logSoftmax'
}

export function endsOf(model: OnnxModel, output: Tensor): ModelEnds {
  const softmax = finalSoftmax(model)?.operator
  return {
    inputShape: model.input.shape,
    outputShape: [...output.shape],
    activation: softmax === undefined ? 'none' : softmax === 'Softmax' ? 'softmax' : 'logSoftmax',
  }
}

/** Runs the nodes on symbolic values and returns the output. */
export function trace(
  model: OnnxModel,
  opset: number,
  builder: Builder,
  budget: Budget,
  operatorOf: (name: string) => Operator | undefined,
): Tensor {
  const values = new Map<string, Tensor>([
    [model.input.name, { ...model.input, data: builder.input }],
  ])
  const read = (name: string): Tensor => {
    const initializer = model.initializers.get(name)
    const tensor = values.get(name) ?? (initializer && decodeTensor(initializer))
    if (!tensor) throw invalid(`No node computes ${quote(name)}.`)
    budget.chargeValue(tensor.data)
    values.set(name, tensor)
    return tensor
  }
  const lastReader = new Map<string, OnnxNode>()
  for (const node of model.nodes) for (const name of node.inputs) lastReader.set(name, node)

  for (const node of model.nodes) {
    try {
      const inputs = node.inputs.map((name) => (name ? read(name) : undefined))
      const run = operatorOf(node.operator) ?? skipFinalSoftmax
      const result = run(new Step(node, inputs, opset, builder, budget))
      budget.chargeValue(result.data)
      builder.label(result.data, node.label)
      values.set(node.outputs[0], result)
    } catch (error) {
      throw located(node.label, error)
    }
    // Each intermediate value holds a whole matrix, so let go of it early.
    for (const name of node.inputs) if (lastReader.get(name) === node) values.delete(name)
  }
  const output = read(model.output)
  if (!output.data.isConstant) return output
  throw unsupported(
    "The output doesn't depend on the input, so there is nothing to compute on encrypted data.",
  )
}

function skipFinalSoftmax(step: Step): Tensor {
  const scores = step.input(0)
  const { shape } = scores
  // Before opset 13, softmax runs over all the axes from `axis` on.
  const flattens = step.opset < 13
  const defaultAxis = flattens && shape.length > 1 ? 1 : -1
  const axis = resolveAxis(step.node.int('axis') ?? defaultAxis, shape.length)
  if ((flattens ? sizeOf(shape.slice(axis)) : shape[axis]) === scores.data.size) return scores
  throw unsupported(
    `It runs over axis ${axis} of ${describeShape(shape)}, and only a softmax over the whole ` +
      'output is supported. Remove it from the model and apply it to the decrypted scores.',
  )
}
