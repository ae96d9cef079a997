import type { LinearNode, SparseMatrix } from '../graph.js'
import type { Step } from '../slot-program.js'
import { groupIndexes } from './layout.js'

/** What one node sees of a batch program that is being written. */
export interface Stream {
  /** 1 for each of the node's elements that some output depends on. */
  readonly needed: Uint8Array
  step(step: Step): number
  /** The step that holds an element which has been announced. */
  read(node: number, element: number): number
  /** Announces one of the node's own elements to its readers. */
  publish(element: number, step: number): void
}

/** A node that writes its steps as the elements of its sources are announced. */
export interface Consumer {
  readonly sources: readonly number[]
  /** Publishes the elements that wait for nothing. */
  start(): void
  receive(source: number, element: number): void
}

/** Sources that are added to the running sums together; a chunk costs each row one more term. */
const CHUNK = 32

/** A matrix's entries in needed rows, by column. */
interface Columns {
  readonly rowOf: Int32Array
  readonly entriesOf: readonly Int32Array[]
}

function byColumn(matrix: SparseMatrix, needed: Uint8Array): Columns {
  const rowOf = new Int32Array(matrix.column.length)
  for (let row = 0; row < matrix.rows; row++) {
    rowOf.fill(row, matrix.rowStart[row], matrix.rowStart[row + 1])
  }
  const entriesOf = groupIndexes(matrix.column, matrix.columns).map((entries) =>
    entries.filter((entry) => needed[rowOf[entry]]),
  )
  return { rowOf, entriesOf }
}

/**
 * A node either keeps its sources alive until a row has them all, or keeps a running sum for each
 * row and lets the sources go in chunks. It takes the sums when they are the fewer: when rows are
 * longer than columns.
 */
export function streamLinear(node: LinearNode, stream: Stream): Consumer {
  const sources = node.terms.map(({ source }) => source)
  const columns = node.terms.map(({ matrix }) => byColumn(matrix, stream.needed))
  const missing = new Int32Array(node.size)
  let longestColumn = 0
  for (const { rowOf, entriesOf } of columns) {
    for (const entries of entriesOf) {
      for (const entry of entries) missing[rowOf[entry]]++
      longestColumn = Math.max(longestColumn, entries.length)
    }
  }
  const keepsSums = missing.some((length) => length > longestColumn + CHUNK)

  const sums = new Int32Array(node.size).fill(-1)
  /** For each row, the term and entry of the weights whose sources have come but aren't added. */
  const waiting = new Map<number, { readonly terms: number[]; readonly entries: number[] }>()
  let received = 0

  const finish = (row: number, source: number): void =>
    stream.publish(row, stream.step({ op: 'addScalar', source, value: node.bias[row] }))

  const addWaiting = (row: number): void => {
    const { terms, entries } = waiting.get(row) ?? { terms: [], entries: [] }
    waiting.delete(row)
    const steps = terms.map((term, at) =>
      stream.read(sources[term], node.terms[term].matrix.column[entries[at]]),
    )
    const factors = terms.map((term, at) => node.terms[term].matrix.value[entries[at]])
    if (sums[row] >= 0) {
      steps.push(sums[row])
      factors.push(1)
    } else if (steps.length === 0) {
      // A row without entries is zero times any ciphertext.
      steps.push(stream.read(0, 0))
      factors.push(0)
    }
    sums[row] = stream.step({
      op: 'dotScalars',
      sources: Int32Array.from(steps),
      factors: Float64Array.from(factors),
    })
    if (missing[row] === 0) finish(row, sums[row])
  }

  const emptyRows = [...missing.keys()].filter((row) => stream.needed[row] && missing[row] === 0)
  return {
    sources,
    start: () => emptyRows.forEach(addWaiting),
    receive: (source, element) => {
      const term = sources.indexOf(source)
      const { rowOf, entriesOf } = columns[term]
      if (entriesOf[element].length === 0) return
      for (const entry of entriesOf[element]) {
        const row = rowOf[entry]
        const weights = waiting.get(row) ?? { terms: [], entries: [] }
        weights.terms.push(term)
        weights.entries.push(entry)
        waiting.set(row, weights)
        if (--missing[row] === 0) addWaiting(row)
      }
      if (keepsSums && ++received % CHUNK === 0) [...waiting.keys()].forEach(addWaiting)
    },
  }
}
