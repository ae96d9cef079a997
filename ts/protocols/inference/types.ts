import type { CallOptions } from '../../runtime/connect-options.js'
import type { Service } from '../../runtime/service.js'
import type {
  Cost,
  EvaluationPlan,
  KeyHolder,
  RunPlan,
  SecurityOptions,
} from '../evaluation/types.js'

/** Numbers in the model's own order, flat: a plain or a typed array. */
export type Input = ArrayLike<number>

export type Label = number | string

/** The least and the greatest value. */
export type Range = readonly [number, number]

/** `samples`, `tolerance`, `exact`, `packing`, `hideModel` and `interactive` are for networks only. */
export interface CompileOptions extends SecurityOptions {
  /** The files that hold the model's weights, by the names that it gives them, such as `net.onnx.data`. */
  readonly externalData?: Readonly<Record<string, Uint8Array | ArrayBuffer>>
  /** Of any input element, or of each feature for trees and interactive networks. Clients refuse inputs outside it. */
  readonly range: Range | readonly Range[]
  /** Typical inputs. They tune and measure precision, and set an interactive service's ranges. */
  readonly samples?: readonly Input[]
  /** The largest absolute error of an output (before a final Softmax) on the samples. */
  readonly tolerance?: number
  /** Quantize the model and evaluate it exactly with BFV. By default the cheaper scheme is used. */
  readonly exact?: boolean
  /** Allows ReLU and max-pooling, in a protocol of many rounds that also hides the weights. */
  readonly interactive?: boolean
  /** With `interactive`: the width of an activation, from 8 to 22; 16 by default. */
  readonly activationBits?: number
  /** With `interactive`: about the bits of a typical weight, from 1 to 16; 10 by default. */
  readonly weightBits?: number
  /** With 'dense', a client sends its input once and in its own order, and the server does more. */
  readonly packing?: 'planned' | 'dense'
  /** Called now and then with a rough share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

export type NetworkOptions = CompileOptions & { readonly range: Range }

/**
 * Against the float model's outputs, before the activation. CKKS's errors are simulated. Those of
 * trees are bounds, against the exact sum of the leaves and before rounding it to a float.
 */
export interface Precision {
  /** Bits that cover the proved range of BFV's integer outputs, or a tree's leaf. Null in CKKS. */
  readonly plainBits: number | null
  /** The worst absolute error seen. */
  readonly maxError: number
  /**
   * The median over inputs of the worst error, as a share of that input's largest output.
   * For trees, a share of the largest leaf or base value.
   */
  readonly relativeError: number
  /** The errors' root mean square, as a share of how much the outputs vary. Null for trees. */
  readonly variationError: number | null
  /** Whether the errors were measured on the user's samples or on generated inputs, or proved. */
  readonly measuredOn: 'samples' | 'generated inputs' | 'all inputs'
  /** Only for an interactive service. The errors above leave out the inputs that overflowed. */
  readonly agreement?: Agreement
}

/** Counts of the inputs that were compared with the float model. */
export interface Agreement {
  readonly inputs: number
  /** Those whose largest output is in the same place. Null for a model with one output value. */
  readonly sameClass: number | null
  readonly overflows: number
}

/** What one layer of an interactive run moves, whatever the input. */
export interface LayerTraffic {
  readonly name: string
  readonly uploadBytes: number
  readonly downloadBytes: number
  /** The times that the client waits for the server. Most take half a round trip. */
  readonly rounds: number
}

export interface LayerPlan extends LayerTraffic {
  /** A linear layer has these three. */
  readonly method?: 'coefficients' | 'ensei' | 'gazelle'
  readonly degree?: number
  readonly modulusBits?: number
}

export interface LayerCost extends LayerTraffic {
  readonly ms: number
}

export interface RunOptions extends CallOptions {
  /** An interactive run calls it as each layer ends. */
  readonly onLayer?: (layer: LayerCost) => void
}

export interface Plan extends Omit<EvaluationPlan, 'scheme'> {
  readonly protocol: 'inference'
  /** Networks run in BFV, which is exact, or in CKKS. Trees run in ring-GSW. */
  readonly scheme: EvaluationPlan['scheme'] | 'gsw'
  readonly input: {
    /** Shapes include the model's batch dimension, as 1. */
    readonly shape: readonly number[]
    /** Covers all values. */
    readonly range: Range
    /** Each feature's own range, if it has one; and for trees the length of its code. */
    readonly ranges?: readonly Range[]
    readonly bits?: readonly number[]
  }
  readonly output: {
    readonly shape: readonly number[]
    /** Applied to the scores by the client, after decryption. */
    readonly activation: 'none' | 'softmax' | 'logSoftmax' | 'softmaxZero' | 'logistic' | 'probit'
    /** The classes of a tree classifier, in the order of its probabilities. */
    readonly labels?: readonly Label[]
  }
  /** Null with `hideModel` or `interactive`, since clients see the plan and errors tell about weights. */
  readonly precision: Precision | null
  /** Only an interactive service has these. */
  readonly layers?: readonly LayerPlan[]
  /** Up to `size` inputs, one in each slot; used from `minimum` inputs. Null if it can't fit. */
  readonly batch: (RunPlan & { readonly size: number; readonly minimum: number }) | null
}

export interface InferenceService extends Service {
  readonly plan: Plan
  /** For the model's owner, also where the plan leaves it out. */
  readonly precision: Precision
  /** The model without encryption. Except in CKKS, it is exactly the `output` of `run`. */
  runInClear(input: Input): number[]
}

export interface BatchOptions extends CallOptions {
  /** 'packed' runs the inputs one by one, 'slots' one in each slot; by default the cheaper. */
  readonly layout?: 'packed' | 'slots'
  /** Called after each round trip with the finished share of the work, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

export interface Answer {
  /** The model's first output, flat. A label that is a string appears as its index in the plan. */
  output: number[]
  /** Only from a tree classifier. */
  label?: Label
  /** A tree classifier's score for each class, after its transform. */
  probabilities?: number[]
}

export interface Client extends KeyHolder {
  readonly plan: Plan
  run(input: Input, options?: RunOptions): Promise<Answer & { cost: Cost }>
  runBatch(
    inputs: readonly Input[],
    options?: BatchOptions,
  ): Promise<{ outputs: number[][]; labels?: Label[]; probabilities?: number[][]; cost: Cost }>
}
