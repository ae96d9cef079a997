import type { Graph } from '../graph.js'
import { PRICE, workShare } from './cost.js'

/**
 * Both factors of a product and its result must share a layout, which ties nodes into families.
 * The input joins none, as the client lays it out anew for each use.
 */
export interface Families {
  /** For each node, the earliest node of its family: the one that decides the layout. */
  readonly head: readonly number[]
  /** For each node, the most products on a path from the input, itself included. */
  readonly depth: readonly number[]
  /** For each head, what each ciphertext of the layout costs in products and transfers. */
  readonly ciphertextPrice: readonly number[]
}

export function findFamilies({ nodes }: Graph): Families {
  const earlier = nodes.map((_, index) => index)
  const headOf = (index: number): number => {
    let head = index
    while (earlier[head] !== head) head = earlier[head]
    return head
  }
  const depth = nodes.map(() => 0)
  nodes.forEach((node, index) => {
    if (node.kind === 'linear') {
      depth[index] = Math.max(0, ...node.terms.map(({ source }) => depth[source]))
    } else if (node.kind === 'product') {
      depth[index] = Math.max(depth[node.left], depth[node.right]) + 1
      const heads = [node.left, node.right, index].filter((member) => member !== 0).map(headOf)
      for (const head of heads) earlier[head] = Math.min(...heads)
    }
  })

  const head = nodes.map((_, index) => headOf(index))
  const ciphertextPrice = nodes.map(() => 0)
  nodes.forEach((node, index) => {
    if (node.kind !== 'product') return
    const upload = node.left === 0 || node.right === 0 ? PRICE.inputCiphertext : 0
    ciphertextPrice[head[index]] += PRICE.multiply * workShare(depth[index] - 1) + upload
  })
  ciphertextPrice[nodes.length - 1] += PRICE.outputCiphertext
  return { head, depth, ciphertextPrice }
}
