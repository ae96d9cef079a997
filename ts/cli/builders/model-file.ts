import { dirname, join } from 'node:path'
import { CipherloomError } from '../../runtime/errors.js'
import { checkNotAnInput, readUserFile } from '../files.js'

/** An ONNX file with the weights that it names beside it. `output` must be none of these. */
export async function readModelFile(path: string, output: string): Promise<Uint8Array> {
  const { externalFiles, inlineWeights } = await import('../../formats/onnx/external-data.js')
  const { bytes } = await readUserFile(path)
  const files = new Map<string, Uint8Array>()
  for (const name of externalFiles(bytes)) {
    // Otherwise a stranger's model could have any of the user's files served as its weights.
    if (!/^[^./\\:][^/\\:]*$/.test(name)) {
      const message = `${path} has weights in ${JSON.stringify(name.slice(0, 200))}, which is no visible file in its folder. Save the model as one file.`
      throw new CipherloomError('INVALID_FILE', message)
    }
    const beside = join(dirname(path), name)
    checkNotAnInput(output, [beside])
    const weights = await readUserFile(beside).catch((cause) => {
      const message = `${cause.message} It holds the model's weights, and must lie beside it.`
      throw new CipherloomError('INVALID_FILE', message, { cause })
    })
    files.set(name, weights.bytes)
  }
  return inlineWeights(bytes, files)
}
