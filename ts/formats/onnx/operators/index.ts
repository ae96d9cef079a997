import type { OnnxNode } from '../node.js'
import type { Operator } from '../step.js'
import { elementType } from '../tensor-data.js'
import * as arithmetic from './arithmetic.js'
import * as constants from './constants.js'
import { conv } from './conv.js'
import * as indexing from './indexing.js'
import { gemm, matMul } from './matrix.js'
import { pad } from './pad.js'
import * as pooling from './pooling.js'
import * as views from './views.js'

/** Says what to change if a node can't be evaluated, given which of its inputs are encrypted. */
type Refusal = (encrypted: readonly boolean[], node: OnnxNode) => string | undefined

export interface OperatorRule {
  readonly run: Operator
  readonly refusal?: Refusal
}

/** For operators whose inputs after the first must be known in the clear. */
function constantRest(what: string): Refusal {
  return (encrypted) =>
    encrypted.includes(true, 1) ? `its ${what} must not depend on the model's input` : undefined
}

const oneConstantFactor: Refusal = ([left, right]) =>
  left && right ? "one of its two matrices must not depend on the model's input" : undefined

const constantsOnly: Refusal = (encrypted) =>
  encrypted.includes(true)
    ? 'it works on constants and shapes only; move it out of the model'
    : undefined

const castToFloat: Refusal = ([encrypted], node) =>
  encrypted && elementType(node.int('to') ?? 0, node.label).kind !== 'float'
    ? "an encrypted value can't be rounded; cast it to a float type only"
    : undefined

export const OPERATORS: ReadonlyMap<string, OperatorRule> = new Map(
  Object.entries<OperatorRule>({
    Add: { run: arithmetic.add },
    AveragePool: { run: pooling.averagePool },
    BatchNormalization: { run: arithmetic.batchNormalization, refusal: constantRest('statistics') },
    Cast: { run: constants.cast, refusal: castToFloat },
    Concat: { run: indexing.concat },
    Constant: { run: constants.constant },
    ConstantOfShape: { run: constants.constantOfShape },
    Conv: { run: conv, refusal: constantRest('weights and bias') },
    Div: { run: arithmetic.div, refusal: constantRest('divisor') },
    Dropout: { run: views.dropout, refusal: constantRest('settings') },
    Equal: { run: arithmetic.equal, refusal: constantsOnly },
    Expand: { run: indexing.expand, refusal: constantRest('shape') },
    Flatten: { run: views.flatten },
    Gather: { run: indexing.gather, refusal: constantRest('indices') },
    Gemm: { run: gemm, refusal: oneConstantFactor },
    GlobalAveragePool: { run: pooling.globalAveragePool },
    Identity: { run: views.identity },
    MatMul: { run: matMul, refusal: oneConstantFactor },
    Mul: { run: arithmetic.mul },
    Neg: { run: arithmetic.neg },
    Pad: { run: pad, refusal: constantRest('pads and value') },
    Pow: { run: arithmetic.pow, refusal: constantRest('exponent') },
    ReduceMean: { run: pooling.reduceMean, refusal: constantRest('axes') },
    ReduceProd: { run: pooling.reduceProd, refusal: constantsOnly },
    ReduceSum: { run: pooling.reduceSum, refusal: constantRest('axes') },
    Reshape: { run: views.reshapeTo, refusal: constantRest('shape') },
    Shape: { run: constants.shapeOf },
    Slice: { run: indexing.slice, refusal: constantRest('bounds') },
    Squeeze: { run: views.squeeze, refusal: constantRest('axes') },
    Sub: { run: arithmetic.sub },
    Sum: { run: arithmetic.sum },
    Transpose: { run: indexing.permute },
    Unsqueeze: { run: views.unsqueeze, refusal: constantRest('axes') },
    Where: { run: arithmetic.where, refusal: constantsOnly },
  }),
)

/** The operators that compare values, which only the interactive protocol can do. */
export const COMPARISONS: ReadonlyMap<string, Omit<OperatorRule, 'run'>> = new Map(
  Object.entries({
    Clip: { refusal: constantRest('bounds') },
    GlobalMaxPool: {},
    Max: {},
    MaxPool: {},
    Min: {},
    ReduceMax: { refusal: constantRest('axes') },
    Relu: {},
  }),
)
