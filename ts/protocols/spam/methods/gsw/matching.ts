// From the encrypted hashes of a mail's words to a polynomial for each, with the weights of the
// filter's words that agree with it in all but the slot.
import { ByteReader } from '../../../../runtime/bytes.js'
import type {
  Register,
  Selector,
  SelectorCircuit,
} from '../../../../schemes/gsw/selector-circuit.js'
import type { SelectorScheme } from '../../../../schemes/gsw/selector-scheme.js'
import { type Shape, slotBits, slotStart } from './shape.js'
import type { Trie } from './trie.js'

export interface Word {
  /** The hash, lowest bit first. */
  readonly bits: readonly Selector[]
  /** Holds zero until it is matched. */
  readonly table: Register
}

export interface Matcher {
  loadBiases(out: Register): void
  match(words: readonly Word[]): void
}

/** SHIELD's function 3 for all of the filter's words at once, with one selection for each node. */
export function clearMatcher(
  circuit: SelectorCircuit,
  { ring }: SelectorScheme,
  shape: Shape,
  trie: Trie,
  biases: readonly number[],
): Matcher {
  const zero = circuit.register()
  const walk = (out: Register, node: Trie, bits: readonly Selector[]): void => {
    if ('entries' in node) {
      const coefficients = new Int32Array(ring.degree)
      for (const { hash, weights } of node.entries)
        coefficients.set(weights, slotStart(shape, hash))
      circuit.assign(out, coefficients)
      return
    }
    circuit.scope(() => {
      const [ifZero, ifOne] = node.children.map((child, bit) => {
        if (!child) return zero
        const result = bit === 1 && node.children[0] ? circuit.register() : out
        walk(result, child, bits)
        return result
      })
      circuit.select(out, bits[node.place], ifZero, ifOne)
    })
  }
  return {
    loadBiases: (out) => circuit.assign(out, biases),
    match(words) {
      for (const { bits, table } of words) walk(table, trie, bits)
    },
  }
}

/** SHIELD's function 4, whose accumulator starts from the weights in place of 1. */
export function encryptedMatcher(
  circuit: SelectorCircuit,
  scheme: SelectorScheme,
  shape: Shape,
  filter: Uint8Array,
): Matcher {
  const { ring } = scheme
  const [first, start] = [slotBits(shape), scheme.ciphertextBytes('secret')]
  const [kept, ifOne] = [circuit.register(), circuit.register()]
  const readPair = (reader: ByteReader) => ring.unpack(reader, ring.topLevel, true)
  /** x XNOR d is d if x is 1, and 1 - d if not. */
  const keepIfEqual = (mailBit: Selector, filterBit: Selector): void => {
    circuit.multiply(ifOne, filterBit, kept)
    circuit.subtract(kept, ifOne)
    circuit.select(kept, mailBit, kept, ifOne)
  }
  return {
    loadBiases: (out) => circuit.load(out, readPair(new ByteReader(filter, 'encrypted filter'))),
    match(words) {
      const reader = new ByteReader(filter.subarray(start), 'encrypted filter')
      for (let entry = 0; entry < shape.filterWords; entry++) {
        circuit.scope(() => {
          const filterBits = circuit.readBits(reader, shape.hashBits - first, 'secret')
          const weights = readPair(reader)
          for (const { bits, table } of words) {
            circuit.load(kept, weights)
            for (const [at, filterBit] of filterBits.entries())
              keepIfEqual(bits[first + at], filterBit)
            circuit.add(table, kept)
          }
        })
      }
    },
  }
}
