import { expect } from 'vitest'
import type { LayerGraph } from '../../../ts/compiler/layer-graph.js'
import { fanInOf, inputSizeOf, outputSizeOf } from '../../../ts/runtime/convolution.js'

/** Checks the promises that layer-graph.ts makes to later stages. */
export function expectWellFormedLayers({ inputSize, layers }: LayerGraph): void {
  const sizes = [inputSize]
  const used = new Set([layers.length])
  for (const layer of layers) {
    const sources = layer.kind === 'mix' ? layer.sources : [layer.source]
    const size = sources.reduce((sum, source) => sum + sizes[source], 0)
    expect(size).toBeGreaterThan(0)
    for (const source of sources) used.add(source)
    if (layer.kind === 'linear') {
      const { shape, weights, biases } = layer
      expect([size, weights.length, biases.length]).toEqual([
        inputSizeOf(shape),
        shape.outputChannels * fanInOf(shape),
        outputSizeOf(shape),
      ])
      sizes.push(biases.length)
    } else if (layer.kind === 'mix') {
      const { rows, columns, rowStart, column } = layer.matrix
      const starts = new Set(rowStart)
      const rises = column.every((at, i) => at > (starts.has(i) ? -1 : column[i - 1]) && at < size)
      const followsMix = sources.some((source) => layers[source - 1]?.kind === 'mix')
      expect([columns, rises, followsMix]).toEqual([size, true, false])
      sizes.push(rows)
    } else if (layer.kind === 'maximum') {
      expect(layer.windows.every((place) => place >= 0 && place < size)).toBe(true)
      sizes.push(layer.windows.length / layer.length)
    } else sizes.push(size)
  }
  expect(used.size).toBe(sizes.length)
}

/** All but the numbers that the server keeps. */
export function publicPartOf({ layers }: LayerGraph): string {
  const isPrivate = (key: string): boolean => ['weights', 'biases', 'least', 'most'].includes(key)
  return JSON.stringify(layers, (key, value) =>
    isPrivate(key) ? undefined : ArrayBuffer.isView(value) ? `${value}` : value,
  )
}
