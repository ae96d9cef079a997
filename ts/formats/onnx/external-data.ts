// Weights that lie in files beside the model, as PyTorch writes them by default.
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire'
import { quote } from '../wording.js'
import { invalid } from './failures.js'
import { GRAPH, MODEL } from './model.js'
import { Message } from './protobuf.js'
import { type Place, placeOf, TENSOR, tensorName } from './tensor-data.js'

/** The names that the model gives its files of weights. */
export function externalFiles(onnx: Uint8Array): string[] {
  const tensors = new Message(onnx).message(MODEL.graph)?.messages(GRAPH.initializer) ?? []
  return [...new Set(tensors.flatMap((tensor) => placeOf(tensor)?.location ?? []))]
}

/** The model as one file. A tensor whose file isn't given stays as it is, and is refused when it is read. */
export function inlineWeights(
  onnx: Uint8Array,
  files: ReadonlyMap<string, Uint8Array>,
): Uint8Array {
  if (files.size === 0) return onnx
  // Tensors that all name the same bytes could otherwise fill the memory.
  let room = 2 * [...files.values()].reduce((sum, { length }) => sum + length, 0)
  const inline = (encoded: Uint8Array): Uint8Array => {
    const tensor = new Message(encoded)
    const place = placeOf(tensor)
    const file = place && files.get(place.location)
    if (!place || !file) return encoded
    const data = cut(file, place)
    room -= data?.length ?? 0
    if (!data || room < 0) {
      const name = quote(tensorName(tensor))
      throw invalid(
        `Tensor ${name} doesn't fit ${quote(place.location)}. Use the file that was exported with the model.`,
      )
    }
    // Of two values for one field, the later counts.
    const writer = new BinaryWriter()
      .raw(encoded)
      .tag(TENSOR.dataLocation, WireType.Varint)
      .int32(0)
    return writer.tag(TENSOR.rawData, WireType.LengthDelimited).bytes(data).finish()
  }
  return new Message(onnx).rewrite(MODEL.graph, (graph) =>
    new Message(graph).rewrite(GRAPH.initializer, inline),
  )
}

function cut(file: Uint8Array, { offset, length }: Place): Uint8Array | undefined {
  if (![offset, length ?? '0'].every((text) => /^\d+$/.test(text))) return undefined
  const start = Number(offset)
  const end = length === undefined ? file.length : start + Number(length)
  return start <= end && end <= file.length ? file.subarray(start, end) : undefined
}
