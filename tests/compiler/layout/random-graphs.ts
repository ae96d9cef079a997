import fc from 'fast-check'
import type { Graph } from '../../../ts/compiler/graph.js'
import { dense, GraphBuilder, type Rows, range, seededRandom } from './graphs.js'

const PATTERNS = ['dense', 'scattered', 'gappy', 'band', 'channels', 'empty'] as const

function patternRows(
  kind: (typeof PATTERNS)[number],
  rows: number,
  columns: number,
  random: (bound: number) => number,
): Rows {
  const inside = (column: number) => column >= 0 && column < columns
  const width = 1 + random(5)
  const stride = 1 + random(3)
  const padding = random(width)
  const window = (place: number) =>
    range(width)
      .map((tap) => place * stride + tap - padding)
      .filter(inside)
  switch (kind) {
    case 'dense':
      return dense(rows, columns)
    case 'scattered':
      return range(rows).map(() => range(columns).filter(() => random(columns) < width))
    case 'gappy':
      return range(rows).map(() => (random(2) ? [] : range(columns).filter(() => random(3) > 0)))
    case 'band':
      return range(rows).map(window)
    case 'channels':
      return range(rows).map((row) => window(row % Math.ceil(columns / stride)))
    case 'empty':
      return range(rows).map(() => [])
  }
}

/** One node to add. Its numbers choose among whatever nodes exist by then. */
const move = (maxSize: number) =>
  fc.record({
    kind: fc.constantFrom('linear', 'linear', 'product', 'square'),
    size: fc.integer({ min: 1, max: maxSize }),
    reuseSize: fc.boolean(),
    patterns: fc.array(fc.constantFrom(...PATTERNS), { maxLength: 3 }),
    seed: fc.nat(),
  })

/** Builds a graph of one shape, with any weights. */
export type GraphRecipe = (weight?: () => number) => Graph

/** Graphs that keep the rules of `Graph`, with every way of sharing and combining nodes. */
export function graphRecipes(maxSize: number): fc.Arbitrary<GraphRecipe> {
  const size = fc.integer({ min: 1, max: maxSize })
  return fc
    .tuple(size, fc.array(move(maxSize), { maxLength: 7 }), size, fc.nat())
    .map(([inputSize, moves, outputSize, lastSeed]) => (weight) => {
      const graph = new GraphBuilder(inputSize, weight)
      const { nodes } = graph
      const unread = new Set([0])
      const add = (index: number, sources: Iterable<number>) => {
        for (const source of sources) unread.delete(source)
        unread.add(index)
      }
      const where = (test: (index: number) => boolean) => range(nodes.length).filter(test)

      for (const { kind, size, reuseSize, patterns, seed } of moves) {
        const random = seededRandom(seed)
        // Half the picks take the newest node, which makes the graphs deep.
        const pick = (from: number[]) => from[random(2) ? from.length - 1 : random(from.length)]
        const any = pick(range(nodes.length))
        if (kind === 'linear') {
          const rows = reuseSize ? nodes[any].size : size
          const eligible = where((index) => nodes[index].kind !== 'linear')
          const sources = [...new Set(patterns.map(() => pick(eligible)))]
          const terms = sources.map(
            (source, at) =>
              [source, patternRows(patterns[at], rows, nodes[source].size, random)] as const,
          )
          add(graph.linear(rows, terms), sources)
        } else {
          const partners = where((index) => index !== any && nodes[index].size === nodes[any].size)
          const other = kind === 'square' || partners.length === 0 ? any : pick(partners)
          add(graph.product(any, other), [any, other])
        }
      }

      const random = seededRandom(lastSeed)
      const terms = [...unread].map((index) => {
        const source = nodes[index].kind === 'linear' ? graph.product(index, index) : index
        const kind = PATTERNS[random(2) ? 0 : random(PATTERNS.length)]
        return [source, patternRows(kind, outputSize, nodes[source].size, random)] as const
      })
      graph.linear(outputSize, terms)
      return graph
    })
}
