import type { Service } from '../../runtime/service.js'
import type {
  Cost,
  EvaluationPlan,
  RunPlan,
  SecurityOptions,
  SetupCost,
} from '../evaluation/types.js'

/** Numbers in the model's own order, flat: a plain or a typed array. */
export type Input = ArrayLike<number>

export interface CompileOptions extends SecurityOptions {
  /** The least and greatest value of any input element. Clients refuse inputs outside it. */
  readonly range: readonly [number, number]
  /** Typical inputs. They tune and measure precision; bounds never rely on them. */
  readonly samples?: readonly Input[]
  /** The largest absolute error of an output (before a final Softmax) on the samples. */
  readonly tolerance?: number
  /** Quantize the model and evaluate it exactly with BFV. By default the cheaper scheme is used. */
  readonly exact?: boolean
  /** With 'dense', a client sends its input once and in its own order, and the server does more. */
  readonly packing?: 'planned' | 'dense'
  /** Called now and then with a rough share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

/** Against the float model's outputs, before the activation. CKKS's errors are simulated. */
export interface Precision {
  /** Bits that cover the proved range of BFV's integer outputs. Null in CKKS. */
  readonly plainBits: number | null
  /** The worst absolute error seen. */
  readonly maxError: number
  /** The median over inputs of the worst error, as a share of that input's largest output. */
  readonly relativeError: number
  /** The errors' root mean square, as a share of how much the outputs vary between inputs. */
  readonly variationError: number
  /** Whether the errors were measured on the user's samples or on generated inputs. */
  readonly measuredOn: 'samples' | 'generated inputs'
}

export interface Plan extends EvaluationPlan {
  readonly protocol: 'inference'
  /** Shapes include the model's batch dimension, as 1. */
  readonly input: { readonly shape: readonly number[]; readonly range: readonly [number, number] }
  readonly output: {
    readonly shape: readonly number[]
    /** Applied by the client, after decryption. */
    readonly activation: 'none' | 'softmax' | 'logSoftmax'
  }
  /** Null with `hideModel`, since clients see the plan and errors tell about weights. */
  readonly precision: Precision | null
  /** Up to `size` inputs, one in each slot; used from `minimum` inputs. Null if it can't fit. */
  readonly batch: (RunPlan & { readonly size: number; readonly minimum: number }) | null
}

export interface InferenceService extends Service {
  readonly plan: Plan
  /** For the model's owner, also where the plan leaves it out. */
  readonly precision: Precision
  /** The model without encryption. In BFV it is quantized, and exactly what `run` returns. */
  runInClear(input: Input): number[]
}

export interface BatchOptions {
  /** 'packed' runs the inputs one by one, 'slots' one in each slot; by default the cheaper. */
  readonly layout?: 'packed' | 'slots'
  /** Called after each round trip with the finished share of the work, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

export interface Client {
  readonly plan: Plan
  readonly setupCost: SetupCost
  run(input: Input): Promise<{ output: number[]; cost: Cost }>
  runBatch(
    inputs: readonly Input[],
    options?: BatchOptions,
  ): Promise<{ outputs: number[][]; cost: Cost }>
  /** Wipes the secret key and asks the server to drop the evaluation keys. */
  close(): Promise<void>
}
