import type { Service } from '../../runtime/service.js'

/** Numbers in the model's own order, flat: a plain or a typed array. */
export type Input = ArrayLike<number>

export interface CompileOptions {
  /** The least and greatest value of any input element. Clients refuse inputs outside it. */
  readonly range: readonly [number, number]
  /** Typical inputs. They tune and measure precision; bounds never rely on them. */
  readonly samples?: readonly Input[]
  /** The largest absolute error of an output (before a final Softmax) on the samples. */
  readonly tolerance?: number
  /** Quantize the model and evaluate it exactly with BFV, which is also the default. */
  readonly exact?: boolean
  /** 128 by default. */
  readonly securityBits?: 128 | 192 | 256
  /** A reply is predicted to fail with probability at most 2^-failureBits; 128 by default. */
  readonly failureBits?: number
  /** Called now and then with a rough share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

/** What one way of running the model costs. */
export interface RunPlan {
  /** The outputs are computed modulo each of these primes and joined by the client. */
  readonly plainModuli: readonly number[]
  readonly uploadBytes: number
  readonly downloadBytes: number
  /** Predicted bits of noise budget left before a reply is cut, at the plan's failure probability. */
  readonly noiseBudget: number
  /** The leading bits that a reply keeps of each coefficient, in its two polynomials. */
  readonly replyBits: readonly [number, number]
}

export interface Plan {
  readonly protocol: 'inference'
  readonly scheme: 'bfv'
  /** Shapes include the model's batch dimension, as 1. */
  readonly input: { readonly shape: readonly number[]; readonly range: readonly [number, number] }
  readonly output: {
    readonly shape: readonly number[]
    /** Applied by the client, after decryption. */
    readonly activation: 'none' | 'softmax' | 'logSoftmax'
  }
  readonly degree: number
  /** Size of the whole modulus, with the key-switching primes. */
  readonly modulusBits: number
  readonly securityBits: number
  /** A reply fails to decrypt with predicted probability at most 2^-failureBits. */
  readonly failureBits: number
  readonly precision: {
    /** Bits that cover the proved range of the integer outputs. */
    readonly plainBits: number
    /** Quantized against float outputs before the activation: the worst absolute error seen. */
    readonly maxError: number
    /** The median over inputs of the worst error, as a share of that input's largest output. */
    readonly relativeError: number
    /** The errors' root mean square, as a share of how much the outputs vary between inputs. */
    readonly variationError: number
    /** Whether the errors were measured on the user's samples or on generated inputs. */
    readonly measuredOn: 'samples' | 'generated inputs'
  }
  readonly rotationKeys: number
  /** Uploaded once by each client. */
  readonly keyBytes: number
  /** One input, packed into few ciphertexts. */
  readonly single: RunPlan
  /** Up to `size` inputs, one in each slot; used from `minimum` inputs. Null if it can't fit. */
  readonly batch: (RunPlan & { readonly size: number; readonly minimum: number }) | null
  readonly serverLearns: string
  readonly clientLearns: string
}

export interface InferenceService extends Service {
  readonly plan: Plan
  /** The quantized model without encryption: exactly what a client's `run` returns. */
  runInClear(input: Input): number[]
}

export interface Cost {
  readonly uploadBytes: number
  readonly downloadBytes: number
  readonly encryptMs: number
  /** Computing time, as the server reports it. */
  readonly serverMs: number
  /** The rest of the round trip: transfer and queueing. */
  readonly networkMs: number
  readonly decryptMs: number
}

export interface SetupCost {
  readonly keyBytes: number
  readonly generateMs: number
  readonly uploadMs: number
}

export interface ConnectOptions {
  /** Replaces the platform's `fetch`, for example to add headers or watch the traffic. */
  readonly fetch?: typeof fetch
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
