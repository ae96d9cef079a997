import { env, InferenceSession, Tensor } from 'onnxruntime-web'

env.wasm.numThreads = 1

/** The model's first output for each input, by onnxruntime. */
export async function runFloat(
  onnx: Uint8Array,
  shape: readonly number[],
  inputs: readonly ArrayLike<number>[],
): Promise<number[][]> {
  const session = await InferenceSession.create(onnx, { logSeverityLevel: 3 })
  const outputs: number[][] = []
  for (const input of inputs) {
    const feeds = { [session.inputNames[0]]: new Tensor(Float32Array.from(input), shape) }
    const [first] = session.outputNames
    const { data } = (await session.run(feeds, [first]))[first]
    outputs.push(Array.from(data as Float32Array, Number))
  }
  await session.release()
  return outputs
}
