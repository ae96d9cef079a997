import type { Graph, LinearNode, ProductNode } from '../graph.js'
import type { SlotProgram, Step } from '../slot-program.js'
import { checkSlots, tooLarge } from './cost.js'
import { type Consumer, type Stream, streamLinear } from './spread-linear.js'

/** Each value takes a ciphertext and each weight a pass over one: these are hours of work. */
const MAX_VALUES = 2 ** 20
const MAX_WEIGHTS = 2 ** 25

function checkSize({ nodes }: Graph): void {
  let values = 0
  let weights = 0
  for (const node of nodes) {
    values += node.size
    if (node.kind === 'linear') {
      for (const { matrix } of node.terms) weights += matrix.column.length
    }
    if (values > MAX_VALUES) {
      throw tooLarge(node.name, `with it a batch needs more than ${MAX_VALUES} ciphertexts`)
    }
    if (weights > MAX_WEIGHTS) {
      throw tooLarge(node.name, `with it a batch needs more than ${MAX_WEIGHTS} products`)
    }
  }
}

/** For each node, 1 for the elements that some output depends on. */
function findNeeded({ nodes }: Graph): Uint8Array[] {
  const needed = nodes.map((node) => new Uint8Array(node.size))
  needed[nodes.length - 1].fill(1)
  for (let index = nodes.length - 1; index > 0; index--) {
    const node = nodes[index]
    needed[index].forEach((isNeeded, element) => {
      if (!isNeeded) return
      if (node.kind === 'product') {
        needed[node.left][element] = 1
        needed[node.right][element] = 1
      } else if (node.kind === 'linear') {
        for (const { source, matrix } of node.terms) {
          const { rowStart, column } = matrix
          for (let entry = rowStart[element]; entry < rowStart[element + 1]; entry++) {
            needed[source][column[entry]] = 1
          }
        }
      }
    })
  }
  return needed
}

/** Inputs as the rows first read them, so that a window slides over all its channels at once. */
function inputOrder({ nodes }: Graph): Set<number> {
  const order = new Set<number>()
  const linear = nodes.filter((node): node is LinearNode => node.kind === 'linear')
  for (const { source, matrix } of linear.flatMap((node) => node.terms)) {
    if (source === 0) for (const element of matrix.column) order.add(element)
  }
  for (let element = 0; element < nodes[0].size; element++) order.add(element)
  return order
}

function streamProduct(node: ProductNode, stream: Stream): Consumer {
  const missing = new Uint8Array(node.size).fill(node.left === node.right ? 1 : 2)
  return {
    sources: [...new Set([node.left, node.right])],
    start: () => {},
    receive: (_, element) => {
      if (!stream.needed[element] || --missing[element] > 0) return
      const left = stream.read(node.left, element)
      const right = stream.read(node.right, element)
      stream.publish(element, stream.step({ op: 'multiply', left, right }))
    },
  }
}

/**
 * CryptoNets' layout: a ciphertext for each element, and an image in each slot. Input i is element
 * i, and outputs[i] is output element i. An input that no output depends on has no step.
 *
 * Elements stream through the graph, each passed on as soon as it exists, so that few ciphertexts
 * are alive at once.
 */
export function spreadGraph(graph: Graph, slots: number): SlotProgram {
  checkSlots(slots)
  checkSize(graph)
  const { nodes } = graph
  const needed = findNeeded(graph)
  const steps: Step[] = []
  const stepOf = nodes.map((node) => new Int32Array(node.size).fill(-1))
  const readers = nodes.map((): Consumer[] => [])

  const step = (next: Step): number => steps.push(next) - 1
  const read = (node: number, element: number): number => {
    if (node === 0 && stepOf[0][element] < 0) {
      stepOf[0][element] = step({ op: 'input', index: element })
    }
    return stepOf[node][element]
  }
  const announce = (node: number, element: number): void => {
    for (const reader of readers[node]) reader.receive(node, element)
  }

  const consumers = nodes.flatMap((node, index) => {
    if (node.kind === 'input') return []
    const publish = (element: number, result: number): void => {
      stepOf[index][element] = result
      announce(index, element)
    }
    const stream = { needed: needed[index], step, read, publish }
    const consumer =
      node.kind === 'linear' ? streamLinear(node, stream) : streamProduct(node, stream)
    for (const source of consumer.sources) readers[source].push(consumer)
    return [consumer]
  })

  for (const consumer of consumers) consumer.start()
  for (const element of inputOrder(graph)) if (needed[0][element]) announce(0, element)
  return { slots, steps, vectors: [], outputs: [...stepOf[nodes.length - 1]] }
}
