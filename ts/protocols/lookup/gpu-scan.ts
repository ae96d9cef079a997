// A whole lookup on the device: only the query goes up, and a ciphertext for each part comes back.
import type { Gpu, GpuResident } from '../../runtime/gpu/gpu.js'
import { CIPHERTEXT_ROWS, GpuCircuit, type Row } from '../../schemes/gsw/gpu/circuit.js'
import { completeMatrices, expandAll } from '../../schemes/gsw/gpu/expansion.js'
import { type ExternalProduct, multiplyMany, weighAll } from '../../schemes/gsw/gpu/products.js'
import type { Pair } from '../../schemes/rlwe/ring.js'
import type { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import { chunksOf } from '../chunks.js'
import type { Table } from './scan.js'
import { groupBitsOf, groupsOf, offsetOf, POLYNOMIAL_BYTES } from './shape.js'

/** A piece is half of what one binding may hold, and its results take 16 MiB of working memory. */
const PIECE_BYTES = 64 * 2 ** 20
const PIECE_GROUPS = 256

/** Groups that are adjacent in the table, and are weighed in one dispatch. */
interface Piece extends GpuResident {
  /** `first` counts polynomials from the start of the piece. */
  readonly groups: readonly { group: number; first: number; count: number }[]
}

const piecesOfTables = new WeakMap<Table, readonly Piece[]>()

/** The parts of the reply. The query is the choice's ciphertext, and then those of the bits. */
export async function lookUpOnGpu(
  gpu: Gpu,
  table: Table,
  keys: SwitchingKeys,
  query: readonly Pair[],
  pieceGroups: number = PIECE_GROUPS,
): Promise<Uint8Array[]> {
  const { scheme, shape } = table
  const { gadget, bitsPerCiphertext, replyBits } = scheme.plan
  const circuit = new GpuCircuit(scheme.ring.parameters)
  const [packedChoice, ...packedBits] = query.map(({ words }) => circuit.write(words))
  const choice = circuit.ciphertexts(shape.choices)
  const bits = Array.from({ length: groupBitsOf(shape) }, () =>
    circuit.ciphertexts(2 * gadget.digits),
  )
  const firstHalves = (at: number): Row[] =>
    bits
      .slice(at * bitsPerCiphertext, (at + 1) * bitsPerCiphertext)
      .flatMap((matrix) => matrix.slice(0, gadget.digits))
  expandAll(circuit, keys, [
    { x: packedChoice, outs: choice },
    ...packedBits.map((x, at) => ({ x, outs: firstHalves(at) })),
  ])
  completeMatrices(circuit, keys, bits)

  const pieces = piecesOfTables.get(table) ?? cutIntoPieces(table, pieceGroups)
  piecesOfTables.set(table, pieces)
  const roots = reduce(circuit, table, pieces, choice[0], bits)
  const parts = await circuit.run(
    gpu,
    roots.map((root) => [root, CIPHERTEXT_ROWS]),
  )
  const { ring } = scheme
  return parts.map((words) =>
    ring.core.call((frame) =>
      ring.compress(frame, frame.copyIn(words), 1, ring.topLevel, replyBits),
    ),
  )
}

function cutIntoPieces({ shape, coefficients }: Table, mostGroups: number): Piece[] {
  const all = Array.from({ length: shape.parts * groupsOf(shape) }, (_, at) => {
    const [part, group] = [Math.floor(at / groupsOf(shape)), at % groupsOf(shape)]
    const first = offsetOf(shape, group * shape.choices, part) / POLYNOMIAL_BYTES
    return { group, first, count: Math.min(shape.choices, shape.buckets - group * shape.choices) }
  })
  const size = Math.min(mostGroups, Math.floor(PIECE_BYTES / POLYNOMIAL_BYTES / shape.choices))
  return chunksOf(all, size).map((chunk) => {
    const start = chunk[0].first
    const groups = chunk.map((each) => ({ ...each, first: each.first - start }))
    const bytes = groups.reduce((sum, { count }) => sum + count, 0) * POLYNOMIAL_BYTES
    const from = (start * POLYNOMIAL_BYTES) / 2
    return {
      owner: groups,
      bytes,
      groups,
      read: () => [coefficients.subarray(from, from + bytes / 2)],
    }
  })
}

/**
 * The same tree of selections as the CPU's, a level at a time. What a piece can't finish waits for
 * the next one, so the memory holds one piece's groups, a node for each level, and the roots.
 */
function reduce(
  circuit: GpuCircuit,
  { scheme, shape }: Table,
  pieces: readonly Piece[],
  choice: Row,
  bits: readonly (readonly Row[])[],
): Row[] {
  const spare: Row[] = []
  /** For each level, the node that awaits its right sibling. */
  const waiting: Row[] = []
  return pieces.flatMap((piece) => {
    let nodes = piece.groups.map((each) => ({
      ...each,
      out: spare.pop() ?? circuit.allocate(CIPHERTEXT_ROWS),
    }))
    weighAll(circuit, piece, choice, nodes)
    for (const [level, [matrix]] of bits.entries()) {
      const selections: ExternalProduct[] = []
      nodes = nodes.filter(({ group, out }) => {
        const index = group >> level
        if (index % 2 === 1) {
          selections.push({ out, x: out, ifZero: waiting[level], matrix })
          spare.push(waiting[level])
          return true
        }
        waiting[level] = out
        // The last node of a level may have no sibling, and then moves up as it is.
        return (index + 1) * 2 ** level >= groupsOf(shape)
      })
      multiplyMany(circuit, scheme.plan.gadget, selections)
    }
    return nodes.map(({ out }) => out)
  })
}
