import * as inference from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { floats, node, writeModel } from '../../support/onnx-model.js'
import type { Random } from '../../support/random.js'

/** Serves the service on loopback for the length of `use`. */
export async function withClient(
  service: inference.InferenceService,
  use: (client: inference.Client, url: string) => Promise<void>,
  options?: inference.ConnectOptions,
): Promise<void> {
  const server = await createServer({ services: { model: service }, workers: 1 })
  try {
    const url = `${await server.listen(0)}/model`
    const client = await inference.connect(url, options)
    await use(client, url)
    await client.close()
  } finally {
    await server.close()
  }
}

export function randomWeights(random: Random, shape: number[], size = 0.5) {
  return floats(
    shape,
    random.floats(
      shape.reduce((x, y) => x * y),
      -size,
      size,
    ),
  )
}

/** Dense, square, dense. */
export function squareNetwork(random: Random, [inputs, hidden, outputs]: number[]): Uint8Array {
  return writeModel({
    inputs: { x: [1, inputs] },
    nodes: [
      node('Gemm', ['x', 'w1', 'b1'], 'h'),
      node('Mul', ['h', 'h'], 's'),
      node('Gemm', ['s', 'w2', 'b2'], 'y'),
    ],
    initializers: {
      w1: randomWeights(random, [inputs, hidden]),
      b1: randomWeights(random, [hidden]),
      w2: randomWeights(random, [hidden, outputs]),
      b2: randomWeights(random, [outputs]),
    },
  })
}
