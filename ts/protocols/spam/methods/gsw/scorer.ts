// The server's half: SHIELD's function 5.
import { ByteReader } from '../../../../runtime/bytes.js'
import { randomBytes } from '../../../../runtime/random.js'
import { SelectorCircuit } from '../../../../schemes/gsw/selector-circuit.js'
import type { SelectorScheme } from '../../../../schemes/gsw/selector-scheme.js'
import { anotherFilter, type Scorer, type Weights } from '../method.js'
import { withServerKeys } from './keys.js'
import { WORDS_PER_BLOCK, WORDS_PER_GROUP } from './limits.js'
import { clearMatcher, encryptedMatcher, type Matcher, type Word } from './matching.js'
import { type Shape, slotBits, slotWidth } from './shape.js'
import { trieOf } from './trie.js'

/** `words` are whole groups. */
export const queryBytes = (scheme: SelectorScheme, shape: Shape, words: number): number =>
  (words / WORDS_PER_GROUP) * scheme.queryBytes(WORDS_PER_GROUP * shape.hashBits, 'public')

/** Without a clear filter, it scores with the encrypted one in the recipient's key. */
export function createScorer(scheme: SelectorScheme, shape: Shape, clear?: Weights): Scorer {
  if (clear && clear.weights.length !== shape.scores) throw anotherFilter()
  const trie = clear && trieOf(scheme.ring.core, shape, clear)
  return (publicKey, query) => {
    const body: ByteReader = new ByteReader(query, 'encrypted words')
    const blocks = query.length / queryBytes(scheme, shape, WORDS_PER_BLOCK)
    const words = blocks * WORDS_PER_BLOCK
    body.expect(
      Number.isInteger(blocks) && blocks > 0 && words <= shape.mailWords,
      'no mail has that size',
    )
    return withServerKeys(scheme, shape, publicKey, ({ keys, filter }) =>
      SelectorCircuit.run(scheme, keys, (circuit) => {
        const matcher = trie
          ? clearMatcher(circuit, scheme, shape, trie, clear.biases)
          : encryptedMatcher(circuit, scheme, shape, filter)
        const total = circuit.register()
        matcher.loadBiases(total)
        for (let first = 0; first < words; first += WORDS_PER_GROUP) {
          circuit.scope(() => {
            for (const word of matchGroup(circuit, shape, body, matcher)) {
              turnToSlot(circuit, shape, word)
              circuit.add(total, word.table)
            }
          })
        }
        circuit.add(total, circuit.register(maskOf(scheme, shape)))
        return circuit.cut(total)
      }),
    )
  }
}

function matchGroup(
  circuit: SelectorCircuit,
  { hashBits }: Shape,
  query: ByteReader,
  matcher: Matcher,
): Word[] {
  const bits = circuit.readBits(query, WORDS_PER_GROUP * hashBits, 'public')
  const words = Array.from({ length: WORDS_PER_GROUP }, (_, at) => ({
    bits: bits.slice(at * hashBits, (at + 1) * hashBits),
    table: circuit.register(),
  }))
  matcher.match(words)
  return words
}

/** Blind rotation: it brings the slot that the word's lowest bits name to the front. */
function turnToSlot(circuit: SelectorCircuit, shape: Shape, { bits, table }: Word): void {
  const turned = circuit.register()
  for (let place = 0; place < slotBits(shape); place++) {
    circuit.shiftDown(turned, table, slotWidth(shape) * 2 ** place)
    circuit.select(table, bits[place], table, turned)
  }
}

/** The coefficients after the scores hold the weights of words that nearly matched. */
function maskOf({ ring, plan }: SelectorScheme, { scores }: Shape): Int32Array {
  return new Int32Array(randomBytes(4 * ring.degree).buffer)
    .map((word) => word & (plan.plainModulus - 1))
    .fill(0, 0, scores)
}
