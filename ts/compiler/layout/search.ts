import type { Formula } from '../formula.js'
import type { LinearNode } from '../graph.js'
import {
  anchoredCandidates,
  type Candidate,
  gatheredCandidates,
  matchingCandidates,
  withInputTerm,
} from './candidates.js'
import { checkSlots, MAX_CIPHERTEXTS, maxDiagonals, tooLarge, workShare } from './cost.js'
import { type Families, findFamilies, isElementwise } from './families.js'
import { type Layout, type Operand, plainLayout } from './layout.js'
import { type Circumstances, type LinearPlan, planLinear } from './linear-plan.js'
import { Shortlist } from './shortlist.js'
import { findSupports, type Supports } from './supports.js'

export interface PackingOptions {
  /** For CKKS: the slots form one row, and the server finishes the outputs' sums. */
  readonly reals?: boolean
  /** The client sends the input once and in its own order, whatever the graph. */
  readonly denseInput?: boolean
}

/** Every layout decision for a graph. It holds for any graph with the same sparsity patterns. */
export interface Packing {
  /** The graph that it was chosen for. */
  readonly graph: Formula
  readonly slots: number
  readonly rowLength: number
  readonly options: PackingOptions
  /** By node index, for every node that the client doesn't lay out anew for each use. */
  readonly layouts: ReadonlyMap<number, Layout>
  /** By node index, for the linear nodes. */
  readonly plans: ReadonlyMap<number, LinearPlan>
  /** The rotations that may need a key. */
  readonly keys: ReadonlySet<number>
  /** How many plaintext vectors hold weights. */
  readonly diagonals: number
  /** The cost model's figure; comparable between packings for the same number of slots. */
  readonly price: number
}

/** How many packings of the nodes so far go on to the next node. */
const BEAM_WIDTH = 6

/** How many placements of a node's other terms are tried with its term on the input. */
const PLACEMENTS_FOR_INPUT_TERM = 3

function cheapestFew(candidates: Iterable<Candidate>, circumstances: Circumstances): Candidate[] {
  const shortlist = new Shortlist(PLACEMENTS_FOR_INPUT_TERM)
  for (const candidate of candidates) shortlist.offer(candidate, circumstances, { price: 0 })
  return shortlist.entries.map(({ candidate }) => candidate)
}

function* candidatesFor(
  node: LinearNode,
  supports: readonly Supports[],
  layouts: Packing['layouts'],
  required: Layout | undefined,
  circumstances: Circumstances,
): Generator<Candidate> {
  const { slots, isOutput } = circumstances
  const target = { rows: node.size, slots, isOutput }
  const operands = node.terms.flatMap(({ source, matrix }, term): Operand[] => {
    const layout = layouts.get(source)
    return layout === undefined ? [] : [{ term, pattern: matrix, layout }]
  })
  const term = node.terms.findIndex(({ source }) => !layouts.has(source))
  const inputTerm = term < 0 ? undefined : { term, pattern: node.terms[term].matrix }

  let placed: Iterable<Candidate>
  if (required !== undefined) {
    placed = matchingCandidates(operands, required)
  } else if (inputTerm !== undefined && operands.length === 0) {
    return yield* gatheredCandidates(inputTerm, supports[term], target)
  } else {
    const [heaviest] = operands.toSorted(
      (a, b) => b.pattern.column.length - a.pattern.column.length,
    )
    const guide = heaviest && { operand: heaviest, supports: supports[heaviest.term] }
    placed = anchoredCandidates(operands, guide, target)
    if (inputTerm !== undefined) placed = cheapestFew(placed, circumstances)
  }
  if (inputTerm === undefined) return yield* placed
  for (const candidate of placed) yield* withInputTerm(candidate, inputTerm, slots)
}

/** The best continuations of the packings in the beam by one linear node, cheapest first. */
function extendBeam(
  beam: readonly Packing[],
  node: LinearNode,
  index: number,
  families: Families,
): Packing[] {
  const supports = node.terms.map(({ matrix }) => findSupports(matrix))
  const shortlist = new Shortlist<Packing>(BEAM_WIDTH)
  for (const before of beam) {
    const { slots, rowLength, options, layouts } = before
    const circumstances: Circumstances = {
      slots,
      rowLength,
      isOutput: !options.reals && index === families.head.length - 1,
      workShare: workShare(families.depth[index]),
      ciphertextPrice: families.ciphertextPrice[index],
      keys: before.keys,
      diagonalsLeft: maxDiagonals(slots) - before.diagonals,
    }
    const required = layouts.get(families.head[index])
    for (const candidate of candidatesFor(node, supports, layouts, required, circumstances)) {
      shortlist.offer(candidate, circumstances, before)
    }
  }

  const extended = shortlist.entries.flatMap(({ candidate, circumstances, origin }) => {
    const plan = planLinear(candidate, circumstances)
    if (plan === undefined) return []
    return {
      ...origin,
      layouts: new Map(origin.layouts).set(index, plan.placement.layout),
      plans: new Map(origin.plans).set(index, plan),
      keys: plan.schedule.keys,
      diagonals: origin.diagonals + plan.diagonals.length,
      price: origin.price + plan.price,
    }
  })
  return extended.sort((a, b) => a.price - b.price)
}

/** Chooses every layout by a beam search over the nodes. It never reads a weight or a bias. */
export function choosePacking(
  graph: Formula,
  slots: number,
  options: PackingOptions = {},
): Packing {
  checkSlots(slots)
  const wide = graph.nodes.find((node) => node.size > MAX_CIPHERTEXTS * slots)
  if (wide !== undefined) {
    const room = `${MAX_CIPHERTEXTS} ciphertexts of ${slots} slots`
    throw tooLarge(wide.name, `its ${wide.size} values need more than ${room}`)
  }

  const families = findFamilies(graph, options.denseInput ?? false)
  const rowLength = options.reals ? slots : slots / 2
  const layouts = new Map(options.denseInput ? [[0, plainLayout(graph.nodes[0].size, slots)]] : [])
  let beam: Packing[] = [
    {
      graph,
      slots,
      rowLength,
      options,
      layouts,
      plans: new Map(),
      keys: new Set(),
      diagonals: 0,
      price: 0,
    },
  ]
  graph.nodes.forEach((node, index) => {
    if (isElementwise(node)) {
      beam = beam.map((before) => {
        const layout = before.layouts.get(families.head[index]) ?? plainLayout(node.size, slots)
        const price = before.price + layout.ciphertexts * families.ciphertextPrice[index]
        return { ...before, layouts: new Map(before.layouts).set(index, layout), price }
      })
    } else if (node.kind === 'linear') {
      beam = extendBeam(beam, node, index, families)
      if (beam.length > 0) return
      const room = `${maxDiagonals(slots)} plaintext vectors of ${slots} slots`
      throw tooLarge(node.name, `with it the weights need more than ${room}`)
    }
  })
  return beam[0]
}
