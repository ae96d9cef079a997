// Memories are arrays in `m`. Reading outside one gives 0, and writing there does nothing.
import { CipherloomError } from '../../runtime/errors.js'
import { unsupported, unsupportedCell } from '../errors.js'
import { anyOf, domainFor, NARROW_BITS, numberOf } from './expressions.js'
import { type Cell, type Memory, numberParameter } from './flatten.js'
import { constantOf, type Value, whole, widthOf } from './signal.js'

const MOST_BYTES = 2 ** 28
/** A reference and the bigint's header. */
const WIDE_WORD_BYTES = 24

/** The first of each pair comes from an array, and the second from a `case` of constants. */
const READS = ['$memrd', '$memrd_v2']
const INITIALIZERS = ['$meminit_v2', '$meminit']
export const MEMORY_TYPES = [...READS, ...INITIALIZERS, '$memwr_v2']

export const isMemoryRead = ({ type }: Cell): boolean => READS.includes(type)
export const isMemoryWrite = ({ type }: Cell): boolean => type === '$memwr_v2'

export class Memories {
  readonly arrays: (Int32Array | bigint[])[] = []
  readonly #indices = new Map<Memory | undefined, number>()

  constructor(cells: readonly Cell[]) {
    let bytes = 0
    for (const cell of cells) {
      const { memory } = cell
      if (memory && !MEMORY_TYPES.includes(cell.type)) throw unsupportedCell(cell.type, cell.place)
      if (isMemoryWrite(cell) && !numberParameter(cell, 'CLK_ENABLE'))
        throw unsupported('A memory write without a clock is not supported.', cell.place)
      if (!memory || this.#indices.has(memory)) continue
      const isWide = memory.width > NARROW_BITS
      bytes += memory.size * (isWide ? WIDE_WORD_BYTES + memory.width / 8 : 4)
      if (bytes > MOST_BYTES)
        throw new CipherloomError(
          'LIMIT_EXCEEDED',
          "The design's memories are over the limit of 256 MiB.",
        )
      this.#indices.set(memory, this.arrays.length)
      this.arrays.push(isWide ? new Array(memory.size).fill(0n) : new Int32Array(memory.size))
    }
    const initializers = cells.filter(({ type }) => INITIALIZERS.includes(type))
    for (const cell of sortedBy(initializers, 'PRIORITY')) this.#initialize(cell)
  }

  read(cell: Cell): string {
    const { array, index, width } = this.#access(cell)
    return `${array}[${index}]??${domainFor(width).literal(0)}`
  }

  /** Of two writes to one word, the later in the source wins. */
  writes(cells: readonly Cell[]): string[] {
    return sortedBy(cells, 'PORTID').map((cell) => {
      const { array, index, width, size } = this.#access(cell)
      const { EN, DATA } = cell.inputs
      const [mask, data] = [EN, DATA].map(domainFor(width).bits)
      const update = `${array}[i]=${array}[i]&~${mask}|${data}&${mask}`
      return `if(${anyOf(EN)}){const i=${index};if(i>=0&&i<${size})${update}}`
    })
  }

  #access({ memory, inputs: { ADDR }, place }: Cell): Memory & { array: string; index: string } {
    const { first, size } = memory as Memory
    // The netlist doesn't say whether an index is signed, so it must be too wide for that to matter.
    if (first < 0 && 2 ** (widthOf(ADDR) - 1) < first + size)
      throw unsupported('An array with negative indices needs a wider, signed index here.', place)
    const address =
      first < 0 ? `Number(${domainFor(widthOf(ADDR)).integer(ADDR, true)})` : numberOf(ADDR)
    return {
      ...(memory as Memory),
      array: `m[${this.#indices.get(memory)}]`,
      index: `${address}-(${first})`,
    }
  }

  #initialize(cell: Cell): void {
    const { width, first, size } = cell.memory as Memory
    const { ADDR, DATA, EN = whole<Value>(-1n, width) } = cell.inputs
    const [address, data, mask] = [ADDR, DATA, EN].map(constantOf)
    if (address === undefined || data === undefined || mask === undefined)
      throw unsupported("A memory's initial contents must be constants.", cell.place)
    const array = this.arrays[this.#indices.get(cell.memory) as number]
    const start = Number(first < 0 ? BigInt.asIntN(widthOf(ADDR), address) : address) - first
    // One text for all words, since shifting a whole memory for each would take quadratic time.
    const digits = data.toString(2).padStart(widthOf(DATA), '0')
    for (let end = digits.length, at = start; end > 0 && at < size; end -= width, at++) {
      if (at < 0) continue
      const word =
        (BigInt(array[at]) & ~mask) | (BigInt(`0b${digits.slice(end - width, end)}`) & mask)
      array[at] = width > NARROW_BITS ? word : Number(word)
    }
  }
}

function sortedBy(cells: readonly Cell[], parameter: string): Cell[] {
  return cells.toSorted((x, y) => numberParameter(x, parameter) - numberParameter(y, parameter))
}
