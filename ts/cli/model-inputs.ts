import { readInputs } from '../formats/inputs.js'
import { checkInput } from '../protocols/inference/numbers.js'
import type { Plan } from '../protocols/inference/types.js'
import { aboutFile, type NamedBytes, namingFile } from './files.js'
import { printNote } from './output.js'

export interface ModelInput {
  readonly file: string
  /** The position in the file, from 0; a table or an array may hold many inputs. */
  readonly index: number
  readonly values: Float64Array
}

/** Decodes the files for a model, and tells the user of every conversion that was made. */
export async function decodeInputs(
  files: readonly NamedBytes[],
  target: Plan['input'],
  options: { invert?: boolean } = {},
): Promise<ModelInput[]> {
  const all: ModelInput[][] = []
  for (const { path, bytes } of files) {
    const { inputs, notes } = await aboutFile(path, () => readInputs(bytes, path, target, options))
    for (const note of notes) printNote(namingFile(path, note))
    // An image is mapped onto the whole range, which a feature's own may be narrower than.
    for (const [index, values] of inputs.entries())
      checkInput(values, target, `input ${path}[${index}]`)
    all.push(inputs.map((values, index) => ({ file: path, index, values })))
  }
  return all.flat()
}
