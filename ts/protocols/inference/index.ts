// cipherloom/inference: run an ONNX network or forest on a server that never sees the input.
import type { CompileOptions, InferenceService } from './types.js'

export type { ConnectOptions, Cost, RunPlan, SetupCost } from '../evaluation/types.js'
export { connect } from './connect.js'
export type {
  BatchOptions,
  Client,
  CompileOptions,
  InferenceService,
  Input,
  LayerCost,
  LayerPlan,
  Plan,
  Precision,
  RunOptions,
} from './types.js'

/** Chooses the model's scheme and parameters, and returns a service for `createServer`. */
export async function compile(
  onnx: Uint8Array | ArrayBuffer,
  options: CompileOptions,
): Promise<InferenceService> {
  // The compiler loads on demand, so a page that only connects never downloads it.
  const { compileModel } = await import('./compile.js')
  return compileModel(onnx, options)
}
