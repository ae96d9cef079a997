import { rootOf } from '../disjoint-sets.js'
import { type Formula, type FormulaNode, sourcesOf } from '../formula.js'
import { PRICE, workShare } from './cost.js'

/**
 * A node that works element by element must share a layout with its sources, which ties nodes into
 * families. A node that the client lays out anew for each use joins none.
 */
export interface Families {
  /** For each node, the earliest node of its family: the one that decides the layout. */
  readonly head: readonly number[]
  /** For each node, the most products on a path from the input, itself included. */
  readonly depth: readonly number[]
  /** For each head, what each ciphertext of the layout costs in products and transfers. */
  readonly ciphertextPrice: readonly number[]
}

export function isElementwise({ kind }: FormulaNode): boolean {
  return kind === 'product' || kind === 'combination' || kind === 'lookup'
}

function productsIn(node: FormulaNode): number {
  return node.kind === 'lookup' ? 2 * Math.sqrt(node.table.length) : Number(node.kind === 'product')
}

export function findFamilies({ nodes }: Formula, denseInput: boolean): Families {
  const isUploaded = (index: number): boolean =>
    index === 0 ? !denseInput : nodes[index].kind === 'selection'
  const earlier = Int32Array.from(nodes.keys())
  const headOf = (index: number): number => rootOf(earlier, index)
  const depth = nodes.map(() => 0)
  nodes.forEach((node, index) => {
    const sources = sourcesOf(node)
    depth[index] = Math.max(0, ...sources.map((source) => depth[source]))
    if (productsIn(node) > 0) depth[index]++
    if (!isElementwise(node)) return
    const heads = [...sources, index].filter((member) => !isUploaded(member)).map(headOf)
    for (const head of heads) earlier[head] = Math.min(...heads)
  })

  const head = nodes.map((_, index) => headOf(index))
  const ciphertextPrice = nodes.map(() => 0)
  nodes.forEach((node, index) => {
    if (!isElementwise(node)) return
    const upload = sourcesOf(node).some(isUploaded) ? PRICE.inputCiphertext : 0
    const products = productsIn(node) * PRICE.multiply * workShare(depth[index] - 1)
    ciphertextPrice[head[index]] += products + upload
  })
  ciphertextPrice[head[nodes.length - 1]] += PRICE.outputCiphertext
  return { head, depth, ciphertextPrice }
}
