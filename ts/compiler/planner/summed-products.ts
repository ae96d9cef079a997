// Finds products that are only ever summed. The machine relinearizes their sums in their place, as
// long as no prime is dropped in between.
import { rootOf } from '../disjoint-sets.js'
import type { Operation } from '../executable.js'
import { readsOf, type Terms } from './terms.js'

/** Sums of powers with a table's coefficients outnumber the powers, so they are left out. */
const SUMS: ReadonlySet<Operation> = new Set([
  'add',
  'dotScalars',
  'addVector',
  'addScalar',
  'addCoefficient',
])

/** About as many terms of a longer ciphertext take as long as one relinearization. */
const TERMS_PER_PRODUCT = 250
const SHORT_SUM = 8

/** Products, and the sums that they flow into. */
export interface SummedProducts {
  readonly products: readonly number[]
  readonly sums: readonly number[]
  /** The sums that other steps read; there are no more of them than products. */
  readonly results: readonly number[]
}

export function findSummedProducts(steps: readonly Terms[]): SummedProducts[] {
  const isResult = new Uint8Array(steps.length)
  for (const step of steps) {
    if (!SUMS.has(step.op)) for (const source of readsOf(step)) isResult[source] = 1
  }

  // A forest of the members; -1 for other steps.
  const parent = new Int32Array(steps.length).fill(-1)
  steps.forEach(({ op, sources }, index) => {
    if (op === 'multiply' && !isResult[index]) parent[index] = index
    if (!SUMS.has(op)) return
    for (const source of sources) {
      if (parent[source] < 0 || isResult[source]) continue
      if (parent[index] < 0) parent[index] = index
      parent[rootOf(parent, index)] = rootOf(parent, source)
    }
  })

  const groups = new Map<number, Record<keyof SummedProducts, number[]>>()
  steps.forEach(({ op }, index) => {
    if (parent[index] < 0) return
    const group = groups.get(rootOf(parent, index)) ?? { products: [], sums: [], results: [] }
    groups.set(rootOf(parent, index), group)
    group[op === 'multiply' ? 'products' : 'sums'].push(index)
    if (isResult[index]) group.results.push(index)
  })
  return [...groups.values()].filter(({ products, sums, results }) => {
    const terms = sums.reduce((count, sum) => count + steps[sum].sources.length, 0)
    const saved = products.length - results.length
    // A short sum is worth it even so: the primes are dropped once, and not from each term.
    return results.length > 0 && saved >= 0 && terms <= TERMS_PER_PRODUCT * saved + SHORT_SUM
  })
}
